//! A company's own look for its crates, without a fork of the templates.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use base64::Engine;
use sha2::Digest;

use crate::support::Sandbox;

const DOCKERFILE: &str = "t/Dockerfile.tera";

#[test]
fn a_header_reaches_every_file_that_can_have_a_comment_and_adds_none() {
    let sandbox = Sandbox::new();
    sandbox.run("scaffold --kind Domain --out c --helm").exits(0);
    let before = sandbox.files("c");
    let header = "[crate]\nheader = \"\"\"\r\nCopyright {{ Acme }} */ -->\r\n\r\nMIT\r\n\"\"\"\n";
    sandbox.replace("c/orc.toml", "[crate]\n", header);
    sandbox.regenerate("").exits(0);
    let after = sandbox.files("c");
    assert!(before.keys().eq(after.keys()));
    let lacks =
        |(_, text): &(&String, &String)| !text.lines().take(2).any(|it| it.contains("{{ Acme }}"));
    let without: Vec<_> = after.iter().filter(lacks).map(|(path, _)| path).collect();
    let expected = [
        ".orc/base/renders",
        ".orc/schema.json",
        "Cargo.lock",
        "chart/values.schema.json",
        "orc.lock",
        "orc.toml",
    ];
    assert_eq!(without, expected);
    let start = "// Copyright {{ Acme }} */ -->\n//\n// MIT\n\n//! ";
    assert!(after["src/kinds/domain/hooks.rs"].starts_with(start));
    sandbox.run_untouched("regenerate --out c").exits(0);
}

#[test]
fn templates_see_the_vars() {
    let sandbox = Sandbox::with_crate();
    sandbox.append(
        "c/orc.toml",
        "[crate.vars]\nteam = \"{{ x }}\"\nowners = [1, 2]\nsince = 2024-01-31\n",
    );
    sandbox.write(
        "t/OWNERS.tera",
        "{{ crate.vars.team }} {{ vars.owners | length }} {{ vars.since }}",
    );
    sandbox.regenerate("").exits(0);
    assert_eq!(sandbox.read("c/OWNERS"), "{{ x }} 2 2024-01-31\n");
}

#[test]
fn an_override_extends_the_template_below_it_and_folders_lie_in_order() {
    let sandbox = Sandbox::with_crate();
    let builtin = sandbox.read("c/Dockerfile");
    let extending = |block: &str, text: &str| {
        format!(
            "{{% extends \"Dockerfile.tera\" %}}\n{{% block {block} %}}\n{text}\n{{% endblock %}}\n"
        )
    };
    sandbox.write(DOCKERFILE, extending("base", "FROM acme/{{ crate.name }}"));
    sandbox.write("u/Dockerfile.tera", extending("image", "{{ super() }}LABEL team=u"));
    sandbox.write("u/NOTES.md.tera", "first\n{% include 'NOTES.md.tera' %}");
    sandbox.regenerate("--templates t --templates u").exits(0);
    assert!(sandbox.read("c/orc.toml").contains("templates = [\"../t\", \"../u\"]"));
    let (build, _) = builtin.split_once("# The C library").unwrap();
    let image = &builtin[builtin.find("COPY --from=build").unwrap()..];
    assert_eq!(sandbox.read("c/Dockerfile"), format!("{build}FROM acme/c\n{image}LABEL team=u\n"));
    assert!(sandbox.read("c/NOTES.md").starts_with("first\none\n"));

    sandbox.replace("u/Dockerfile.tera", "\"Dockerfile", "\"builtin/Dockerfile");
    sandbox.regenerate("").exits(0);
    assert_eq!(sandbox.read("c/Dockerfile"), format!("{builtin}LABEL team=u\n"));

    sandbox.write("u/Dockerfile.tera", extending("imag", "x"));
    sandbox.run_untouched("regenerate --out c").exits(2).says("u/Dockerfile.tera").says("`imag`");
    sandbox.write("u/Dockerfile.tera", extending("image", "x"));
    sandbox.write(DOCKERFILE, extending("base", "{{ nobody }}"));
    sandbox.run_untouched("regenerate --out c").exits(2).says("t/Dockerfile.tera:3:4");
}

#[test]
fn a_block_on_one_line_still_ends_it() {
    let sandbox = Sandbox::with_crate();
    sandbox.write(
        DOCKERFILE,
        "{% extends 'Dockerfile.tera' %}{% block base %}FROM acme{% endblock %}",
    );
    sandbox.regenerate("").exits(0);
    assert!(sandbox.read("c/Dockerfile").contains("\nFROM acme\nCOPY "));
}

#[test]
fn a_setting_that_an_override_passes_over_gets_a_warning() {
    let sandbox = Sandbox::with_crate();
    sandbox.write("t/config/rbac/manager.yaml.tera", "kind: ClusterRole\n");
    sandbox.append(
        "c/orc.toml",
        "[[crate.rbac]]\napi-groups = ['']\nresources = ['pods']\nverbs = ['get']\n",
    );
    sandbox
        .regenerate("")
        .exits(0)
        .says("the template of config/rbac/manager.yaml does not use `rbac`");
}

#[test]
fn every_template_can_be_extended_and_then_gives_the_same() {
    let sandbox = Sandbox::new();
    sandbox.run("scaffold --kind Network --out c --runtime-path rt --helm").exits(0);
    sandbox.run("templates export t").exits(0);
    let names = sandbox.files("t").into_keys();
    for name in names.filter(|name| name.ends_with(".tera") && !name.starts_with("_partials")) {
        sandbox.write(&format!("t/{name}"), format!("{{% extends \"{name}\" %}}\n"));
    }
    sandbox.run_untouched("regenerate --out c --templates t").exits(2).says("cannot use `extends`");
    for included in ["config/crd/[kind.plural].yaml.tera", "chart/values.schema.json.tera"] {
        sandbox.replace(&format!("t/{included}"), "extends", "include");
    }
    let report = sandbox.regenerate("--templates t --format json").exits(0).json();
    assert_eq!(report["files"].as_array().unwrap().len(), 1, "{}", report["files"]);
}

/// Makes the record say that the export was of an earlier release, which had `base`.
fn exported_from(sandbox: &Sandbox, base: &str) {
    let hash: String =
        sha2::Sha256::digest(base)[..16].iter().map(|it| format!("{it:02x}")).collect();
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(base.as_bytes(), 6);
    let packed = base64::prelude::BASE64_STANDARD.encode(packed);
    let mut record = fs::File::create(sandbox.path("t/.orc-bases")).unwrap();
    writeln!(record, "Dockerfile.tera\t{hash}\t{packed}").unwrap();
}

#[test]
fn a_later_releases_changes_merge_into_an_exported_template() {
    let sandbox = Sandbox::with_crate();
    sandbox.run("templates export t Dockerfile.tera").exits(0);
    let today = sandbox.read(DOCKERFILE);
    let earlier = today.replace("WORKDIR /src", "WORKDIR /old");
    exported_from(&sandbox, &earlier);
    sandbox.write(DOCKERFILE, earlier.replace("USER 65532:65532", "USER 1000"));
    sandbox.regenerate("").exits(0);
    let text = sandbox.read("c/Dockerfile");
    assert!(text.contains("WORKDIR /src\n") && text.contains("USER 1000\n"), "{text}");
    sandbox.run("templates export t Dockerfile.tera").exits(0).says("merged  t/Dockerfile.tera");
    assert_eq!(sandbox.read(DOCKERFILE), today.replace("USER 65532:65532", "USER 1000"));

    exported_from(&sandbox, &earlier);
    sandbox.write(DOCKERFILE, earlier.replace("/old", "/mine"));
    sandbox
        .run_untouched("regenerate --out c")
        .exits(2)
        .says("lines that you changed in `t/Dockerfile.tera`");
    sandbox.run("templates export t Dockerfile.tera").exits(1);
    sandbox.run_untouched("regenerate --out c").exits(2).says("has conflict markers");
    assert!(sandbox.read(DOCKERFILE).contains("<<<<<<< ours\nWORKDIR /mine\n"));
    sandbox.write(DOCKERFILE, today.replace("WORKDIR /src", "WORKDIR /mine"));
    sandbox.regenerate("").exits(0);
    assert!(sandbox.read("c/Dockerfile").contains("WORKDIR /mine\n"));
}

#[test]
fn an_executable_template_gives_a_program() {
    let sandbox = Sandbox::with_crate();
    let mode = |path| sandbox.path(path).metadata().unwrap().permissions().mode() & 0o100;
    sandbox.write("t/hack/run.tera", "#!/bin/sh\n");
    sandbox.append("c/NOTES.md", "mine\n");
    for path in ["t/hack/run.tera", "t/NOTES.md.tera"] {
        fs::set_permissions(sandbox.path(path), Permissions::from_mode(0o755)).unwrap();
    }
    sandbox.regenerate("").exits(0);
    assert_eq!(["c/hack/run", "c/NOTES.md", "c/README.md"].map(mode), [0o100, 0o100, 0]);
    assert!(sandbox.read("c/NOTES.md").ends_with("mine\n"));
    sandbox.run_untouched("regenerate --out c").exits(0);
}

#[test]
fn a_file_that_is_no_template_gets_a_warning() {
    let sandbox = Sandbox::with_crate();
    for path in ["t/LICENSE", "t/README.md", "t/NOTES.md.tera~"] {
        sandbox.write(path, "text");
    }
    let said = sandbox.run_untouched("regenerate --out c").exits(0).stdout;
    let warnings: Vec<_> = said.lines().filter(|line| line.starts_with("warning")).collect();
    assert_eq!(warnings, ["warning: `t/LICENSE` is ignored: templates end in `.tera`"]);
}
