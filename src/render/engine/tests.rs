use std::fs;

use serde_json::json;

use super::{Templates, render};
use crate::output::{Files, Owner};
use crate::problem::{Place, Problems};

fn run(sources: &[(&str, &'static str)]) -> Result<Files, Problems> {
    let root = json!({
        "crate": {"name": "demo"},
        "kinds": [
            {"slug": "a", "cases": [{"name": "x", "steps": [{"number": "00"}, {"number": "01"}]}]},
            {"slug": "b", "cases": []},
        ],
    });
    render(&Templates::only(sources), &root)
}

#[track_caller]
fn check(source: &'static str, expected: &str) {
    assert_eq!(run(&[("out.html.tera", source)]).unwrap()["out.html"].text, expected);
}

/// Each problem as its message, and the text that it points at.
fn faults(sources: &[(&str, &'static str)]) -> Vec<(String, String)> {
    let fault = |problem: &crate::problem::Problem| match &problem.place {
        Place::Text { text, span, .. } => (problem.to_string(), text[span.clone()].to_owned()),
        _ => (problem.to_string(), String::new()),
    };
    run(sources).unwrap_err().0.iter().map(fault).collect()
}

#[test]
fn a_path_says_how_often_a_template_runs_and_who_owns_the_output() {
    let files = run(&[
        ("dot-gitignore.tera", "{{ crate.name }}\n\n\n"),
        ("[kind.slug]/hooks.once.tera", "{% include \"_partials/slug.tera\" %}"),
        ("[kind.slug]-[case.name]/[step.number].tera", "{{ case.name }}{{ step.number }}"),
        ("blank.tera", " \n"),
        ("_partials/slug.tera", "{{ kind.slug }} of {{ kinds | length }}"),
    ])
    .unwrap();
    let found: Vec<_> =
        files.iter().map(|(path, file)| (&**path, &*file.text, file.owner)).collect();
    let expected = [
        (".gitignore", "demo\n", Owner::Generator),
        ("a-x/00", "x00\n", Owner::Generator),
        ("a-x/01", "x01\n", Owner::Generator),
        ("a/hooks", "a of 2\n", Owner::User),
        ("b/hooks", "b of 2\n", Owner::User),
    ];
    assert_eq!(found, expected);
}

#[test]
fn lines_of_tags_leave_nothing_behind() {
    check(
        "a\n  {% for k in kinds %} \n  {{ k.slug }}\n\n  {% endfor %}\nz",
        "a\n  a\n\n  b\n\nz\n",
    );
    check(
        "{# it's\ntwo lines #}\n {% if true %} {% set x = \"%}\" %}\n{{ x }}\n{% endif %}",
        "%}\n",
    );
    check("a {% if true %}b{% endif %}\n  {% if true %}c{% endif %}\nd", "a b\n  c\nd\n");
    check("{% raw %}\n  {% if %}\n{{ x\n{% endraw %}\nz", "  {% if %}\n{{ x\nz\n");
    check("a\n  {%- if true -%}\n  b{% endif %}", "ab\n");
}

#[test]
fn filters_quote_for_their_language() {
    check("{{ \"<a & b>\" }} {{ crate | json }}", "<a & b> {\"name\":\"demo\"}\n");
    check("k:\n  {{ kinds[1] | yaml | indent(width=2) }}", "k:\n  slug: b\n  cases: []\n");
    check(r#"{{ 'say "hi"' | rust }} {{ "^\\d" | rust }}"#, "\"say \\\"hi\\\"\" r\"^\\d\"\n");
    check(
        r##"{{ "aa bb cc\n\n- dd ee" | comment(prefix="# ", width=7) }}"##,
        "# aa bb\n# cc\n#\n# - dd\n#   ee\n",
    );
    check(r#"{{ "a|b\n<c> `<d>`" | cell }}"#, "a\\|b &lt;c> `<d>`\n");
}

#[test]
fn errors_point_at_the_template_as_written() {
    let undefined =
        faults(&[("[kind.slug].tera", "  {% if true %}\n  {# note #}\n{{ nope }}\n{% endif %}")]);
    assert_eq!(undefined.len(), 1, "{undefined:?}");
    assert!(undefined[0].0.starts_with("[kind.slug].tera:3: "), "{undefined:?}");
    assert_eq!(undefined[0].1, "nope");

    let filter = faults(&[("a.tera", "  {% if true %}\n{{ 1 | shout }}\n{% endif %}")]);
    assert!(filter[0].0.starts_with("a.tera:2: ") && filter[0].1.contains("shout"), "{filter:?}");

    let syntax = faults(&[("a.tera", "\n{% if %}\n"), ("b.tera", "{{ 1 + }}"), ("c.tera", "fine")]);
    assert_eq!(syntax.len(), 2, "{syntax:?}");
}

#[test]
fn an_undefined_value_is_not_null() {
    for source in ["{{ crate.nope | json }}", "{{ crate.nope | yaml }}", "{{ crate.nope | cell }}"]
    {
        assert_eq!(faults(&[("a.tera", source)]).len(), 1);
    }
}

#[test]
fn output_must_parse() {
    let found = faults(&[
        ("a.rs.tera", "fn f() {}\nfn 1() {}"),
        ("b.yaml.tera", "a: 1\n---\na: [1\nb: 2"),
        ("c.yaml.tera", "a:\n  a: [a, a]\nb: a\na: 2"),
        ("d.toml.tera", "a = 1\nb ="),
    ]);
    let starts = [
        "a.rs (as rendered):2: the template `a.rs.tera` gives invalid Rust",
        "b.yaml (as rendered):",
        "c.yaml (as rendered):4: the template `c.yaml.tera` gives invalid YAML: the key `a` is repeated",
        "d.toml (as rendered):2: the template `d.toml.tera` gives invalid TOML",
    ];
    assert_eq!(found.len(), starts.len(), "{found:?}");
    for ((message, _), start) in found.iter().zip(starts) {
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn paths_must_be_usable() {
    let message = |sources| faults(sources).remove(0).0;
    assert!(message(&[("[kind.slog].tera", "x")]).contains("did you mean `slug`?"));
    assert!(message(&[("orc.lock.tera", "x")]).contains("is reserved"));
    assert!(message(&[("dot-./x.tera", "x")]).contains("no plain path"));
    assert!(message(&[("a.tera", "x"), ("[kind.slug].tera", "x")]).contains("both give `a`"));
    assert!(message(&[("a.tera", "x"), ("a/b.tera", "x")]).contains("needs as a folder"));
}

#[test]
fn a_folder_overrides_and_adds_file_by_file() {
    let builtin = Templates::builtin();
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("Cargo.toml.tera"), "\u{feff}# mine\r\n").unwrap();
    fs::write(dir.path().join("NOTES.md.tera"), "new").unwrap();
    fs::write(dir.path().join("README.md"), "about these templates").unwrap();
    let templates = Templates::with_overrides(dir.path()).unwrap();
    assert_eq!(templates.text("Cargo.toml.tera"), Some("# mine\n"));
    assert_eq!(templates.iter().count(), builtin.iter().count() + 1);

    fs::write(dir.path().join("Cargo.toml"), "").unwrap();
    let problems = Templates::with_overrides(dir.path()).unwrap_err().to_string();
    assert!(problems.contains("name it `Cargo.toml.tera`"), "{problems}");
}
