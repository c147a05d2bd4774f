//! What the generator emits: snapshots, the committed example, and every kind of the catalog.

mod calls;
mod documents;
mod example;
mod kinds;
mod manifests;
mod manual;
mod operations;
mod orc;
mod snapshots;

use orc_scaffold::Generated;
use orc_scaffold::config::Config;
use orc_scaffold::render::engine::Templates;

/// Renders a crate whose `orc.toml` ends with `kinds`.
fn generate(kinds: &str) -> Generated {
    let text =
        format!("version = 1\n[crate]\nname = \"demo\"\nruntime-path = \"../runtime\"\n{kinds}");
    let config: Config = toml::from_str(&text).unwrap();
    orc_scaffold::generate(
        orc_scaffold::catalog::Catalog::builtin(),
        &config,
        &Templates::builtin(),
    )
    .unwrap_or_else(|problems| panic!("{problems}"))
}
