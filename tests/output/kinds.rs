//! What is claimed of the catalog's kinds is what the sweep recorded.

use orc_scaffold::catalog::{Catalog, Proof};

#[test]
fn the_page_of_kinds_agrees_with_the_catalog() {
    let page = include_str!("../../docs/kinds.md");
    let catalog = Catalog::builtin();
    for service in catalog.services() {
        for entry in &service.entries {
            let mark = if entry.proof() == Proof::Verified { "verified" } else { "compiled" };
            let row = format!("| {} | {} | {mark} |", service.project, entry.kind);
            assert!(
                page.contains(&row),
                "docs/kinds.md lacks {row}\nRun: tests/e2e/sweep --record --kind {}",
                entry.kind
            );
        }
    }
    assert_eq!(
        page.lines().filter(|line| line.starts_with("| ")).count(),
        1 + catalog.entries().count()
    );
}
