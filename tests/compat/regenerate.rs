//! An earlier release's crates regenerate without `--force`, and keep every hand edit.

use diffy::{Hunk, Line};

use crate::release::{BINARY, CRATES, Release, Templates, files, read};

#[test]
fn old_crates_regenerate_with_todays_templates() {
    check(Templates::Todays);
}

#[test]
fn old_crates_regenerate_with_their_own_templates() {
    check(Templates::Frozen);
}

fn check(templates: Templates) {
    for release in Release::all() {
        let tree = release.upgraded(templates);

        // Nothing is left behind: a file that differs from its render is still generated.
        let mut edited = Vec::new();
        for name in CRATES {
            let check = format!("regenerate --check --format json --out {name}");
            for file in tree.run(BINARY, &check).succeeds().json()["files"].as_array().unwrap() {
                assert_eq!(file["state"], "edited", "release {}: {name}: {file}", release.name);
                edited.push(tree.read(&format!("{name}/{}", file["path"].as_str().unwrap())));
            }
        }

        // An edit may have followed its code to another file.
        let mut hunks = 0;
        release.for_each_edit(|path, patch| {
            for hunk in patch.hunks() {
                let is_kept = edited.iter().any(|text| has_edit(text, hunk));
                assert!(is_kept, "release {}: an edit to {path} is lost: {hunk:#?}", release.name);
                hunks += 1;
            }
        });
        assert!(hunks > 0, "release {} has no hand edits", release.name);

        let written = release.written();
        for path in files(written.root()) {
            let (before, after) = (written.root().join(&path), tree.root().join(&path));
            assert_eq!(read(&before), read(&after), "{} was changed", path.display());
        }
    }
}

fn has_edit(text: &str, hunk: &Hunk<str>) -> bool {
    hunk.lines().iter().all(|line| match line {
        Line::Insert(line) => text.contains(line),
        Line::Delete(line) => !text.contains(line),
        Line::Context(_) => true,
    })
}

/// Users override one template, and not all. A part that is shared must not need a newer sibling.
#[test]
fn each_old_partial_works_beside_todays_templates() {
    for release in Release::all() {
        let tree = release.made();
        for partial in files(&tree.path("built-in-templates/_partials")) {
            let name = format!("_partials/{}", partial.display());
            tree.write(&format!("one/{name}"), &tree.read(&format!("built-in-templates/{name}")));
            tree.run(BINARY, "regenerate --out cloud --templates one --dry-run").succeeds();
            std::fs::remove_dir_all(tree.path("one")).unwrap();
        }
    }
}
