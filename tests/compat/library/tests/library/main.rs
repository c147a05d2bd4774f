//! What the program counts on. Frozen, like the program.

#![allow(deprecated, reason = "deprecating an item breaks nothing")]

mod config;
mod derived;
mod document;
mod model;
mod writer;

use orc_compat_library::{for_openstack, read};
use orc_scaffold::Generated;
use orc_scaffold::output::Files;

const NETWORK: &str = include_str!("../../inputs/network.toml");
const ACTUATOR: &str = "src/kinds/network/actuator.rs";
const CRD: &str = "config/crd/networks.yaml";

fn network() -> Generated {
    for_openstack(&read(NETWORK).unwrap()).unwrap()
}

/// Whether a file has `text`, however it is wrapped.
#[track_caller]
fn has(files: &Files, path: &str, text: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let Some(file) = files.get(path) else { panic!("{path} is not among {:?}", files.keys()) };
    squeezed(&file.text).contains(&squeezed(text))
}

/// A change to the input made `text` appear in a file.
#[track_caller]
fn assert_gained(before: &Files, after: &Files, path: &str, text: &str) {
    assert!(!has(before, path, text), "{path} had `{text}` without the change");
    assert!(has(after, path, text), "{path} lacks `{text}`:\n{}", after[path].text);
}
