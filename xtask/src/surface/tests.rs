//! Freezes small crates, changes them, and looks at what is noticed.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::cargo;
use super::inventory::Inventory;
use super::library::Library;
use super::package::Package;

const RELEASE: &str = r#"
    pub struct Open { pub name: String }
    pub struct Closed { pub size: u8, hidden: u8 }
    impl Closed {
        pub const fn new() -> Self { panic!() }
        pub fn label(&self, _: &String) -> &str { "" }
        pub async fn wait(&self) {}
    }
    #[derive(Clone)]
    pub enum Colour { Red, Green }
    pub trait Hook { fn must(&self); fn may(&self) {} }
    pub fn show<T: Clone>(_: T) {}
    pub type Count = u32;
    #[cfg(feature = "extra")]
    pub mod extra { pub fn more() {} }
"#;

#[test]
fn the_witness_rejects_each_break() {
    let witness = witness();
    for (from, to, claim) in [
        ("pub fn more", "fn more", "extra::more"),
        ("name: String", "name: Box<str>", "&mut name"),
        ("name: String", "name: String, pub age: u8", "Open {"),
        ("pub struct Open", "#[non_exhaustive] pub struct Open", "Open {"),
        ("hidden: u8", "hidden: *const u8", "Closed_traits"),
        ("const fn new", "fn new", "new_is_const"),
        ("_: &String", "_: &str", "Closed__label"),
        ("(&self) {}", "(&self) { let _held = std::rc::Rc::new(0); async {}.await }", "is_send"),
        ("Red, Green", "Red, Green, Blue", "fn Colour"),
        ("Red, Green", "Green, Red", "as isize"),
        ("#[derive(Clone)]", "", "Colour_traits"),
        ("fn may(&self) {}", "fn may(&self);", "HookRequired"),
        ("fn may(&self) {}", "fn may(&self) {} fn generic<T>(&self) {}", "Hook_is_dyn"),
        ("trait Hook", "trait Hook: Send", "HookRequired"),
        ("T: Clone", "T: Copy", "fn show"),
        ("u32", "u64", "fn Count"),
    ] {
        let errors = errors(witness.path(), &changed(from, to));
        assert!(errors.contains(claim), "`{from}` to `{to}` gave:\n{errors}");
    }
}

#[test]
fn the_witness_accepts_growth() {
    let grown = changed("fn may(&self) {}", "fn may(&self) {} fn also(&self) {}")
        .replace("hidden: u8", "hidden: u8, more: u8")
        .replace("T: Clone", "T")
        .replace(
            "pub struct Open { pub name: String }",
            "mod old { pub struct Open { pub name: String } } #[doc(hidden)] pub use old::*;",
        )
        + "pub fn new() {} #[non_exhaustive] pub enum New {} pub struct Private(u8);";
    assert_eq!(errors(witness().path(), &grown), "");
    assert_eq!(faults(&grown, features()), [""; 0]);
}

#[test]
fn items_that_cannot_be_expressed_are_all_named() {
    let source = "pub static COUNT: u8 = 0; pub unsafe fn risky() {}
        mod private { pub struct Unnamed; } pub fn leak() -> private::Unnamed { private::Unnamed }";
    let error = Package::new(&[library(source, features())]).err().unwrap().to_string();
    for item in ["orc_small::COUNT", "orc_small::risky", "orc_small::leak"] {
        assert!(error.contains(&format!("{item}: cannot express")), "{error}");
    }
}

#[test]
fn a_new_type_must_be_able_to_grow() {
    let added = "#[doc(hidden)] pub enum A {} pub struct B { pub b: u8 } pub struct C;
        mod private { pub struct D(pub u8); } pub type D = private::D;";
    let faults = faults(&format!("{RELEASE}{added}"), features());
    assert_eq!(faults.len(), 4, "{faults:?}");
    for name in ["orc_small::A", "orc_small::B", "orc_small::C", "orc_small::D"] {
        assert!(faults.iter().any(|it| it.contains(&format!("{name} is new"))), "{faults:?}");
    }
}

#[test]
fn features_must_give_what_they_gave() {
    let gated = changed("pub fn label", r#"#[cfg(feature = "extra")] pub fn label"#);
    assert_eq!(
        faults(&gated, features()),
        ["orc_small::Closed::label now needs the feature orc-small/extra"]
    );
    assert_eq!(
        faults(RELEASE, json!({ "default": [], "extra": [] })),
        ["the feature orc-small/default no longer turns on orc-small/extra"]
    );
    assert_eq!(faults(RELEASE, json!({ "extra": [] })), ["the feature orc-small/default is gone"]);
}

fn features() -> Value {
    json!({ "default": ["extra"], "extra": [] })
}

fn changed(from: &str, to: &str) -> String {
    assert!(RELEASE.contains(from), "{from}");
    RELEASE.replacen(from, to, 1)
}

/// What `--check` would say of `source`.
fn faults(source: &str, table: Value) -> Vec<String> {
    Inventory::of(&[library(RELEASE, features())]).faults(&[library(source, table)])
}

fn witness() -> tempfile::TempDir {
    let (folder, libraries) = (tempfile::tempdir().unwrap(), [library(RELEASE, features())]);
    Package::new(&libraries).unwrap().write(folder.path(), Path::new(""), "").unwrap();
    folder
}

/// What the compiler says of the witness when `source` is its dependency.
fn errors(witness: &Path, source: &str) -> String {
    compile(Command::new("rustc").arg("--emit=metadata"), witness, source);
    let output = Command::new("rustc")
        .args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--diagnostic-width=999"])
        .args(["--extern=orc_small=liborc_small.rmeta", "src/lib.rs"])
        .current_dir(witness)
        .output()
        .unwrap();
    String::from_utf8(output.stderr).unwrap()
}

fn library(source: &str, features: Value) -> Library {
    let folder = tempfile::tempdir().unwrap();
    compile(&mut cargo::rustdoc(), folder.path(), source);
    let manifest = json!({
        "name": "orc-small", "version": "0.1.0", "features": features, "dependencies": [],
        "manifest_path": "Cargo.toml",
    });
    let json = fs::read(folder.path().join("orc_small.json")).unwrap();
    Library::new(serde_json::from_value(manifest).unwrap(), &json).unwrap()
}

fn compile(tool: &mut Command, folder: &Path, source: &str) {
    fs::write(folder.join("orc_small.rs"), source).unwrap();
    tool.args(["--edition=2024", "--crate-type=lib", r#"--cfg=feature="extra""#, "--out-dir=."]);
    let output = tool.arg("orc_small.rs").current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
