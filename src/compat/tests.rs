use std::path::Path;

use super::catalog::Catalog;
use super::config::{Config, Source};
use super::{Files, Templates, generate, model, render};
use crate::Generator;

const HEAD: &str = "version = 1\n[crate]\nname = 'demo'\nruntime-path = '../runtime'\n";

fn config(kinds: &str) -> Config {
    toml::from_str(&format!("{HEAD}{kinds}")).unwrap()
}

#[track_caller]
fn has(files: &Files, path: &str, text: &str) {
    assert!(files[path].text.contains(text), "`{text}` is not in:\n{}", files[path].text);
}

/// Fails when the model gains something that its view does not bring back.
#[test]
fn a_model_renders_the_same_through_its_view() {
    let kinds = Catalog::builtin().entries().map(|entry| format!("[kinds.{}]\n", entry.kind));
    let kinds: String = kinds.collect();
    let direct = Generator::new(&format!("{HEAD}{kinds}")).render().unwrap().files;
    let view = model::build(Catalog::builtin(), &config(&kinds)).unwrap();
    let viewed = render::render(&view, &Templates::builtin()).unwrap();
    let differing =
        direct.keys().chain(viewed.keys()).find(|it| direct.get(*it) != viewed.get(*it));
    assert_eq!(differing, None);
}

#[test]
fn changes_to_a_config_or_a_model_reach_the_files() {
    let mut config = config("[kinds.Network]");
    config.package.group = Some("changed.example.com".to_owned());
    let network = &mut config.kinds["Network"];
    network.api.list_key = Some("changed_key".to_owned());
    network.fields.entry("mtu".to_owned()).or_default().rename = Some("changedName".to_owned());
    let mut generated = generate(Catalog::builtin(), &config, &Templates::builtin()).unwrap();
    has(&generated.files, "config/crd/networks.yaml", "networks.changed.example.com");
    has(&generated.files, "config/crd/networks.yaml", "changedName:");
    has(&generated.files, "src/kinds/network/actuator.rs", "changed_key");

    generated.model.provider.name = "ChangedCloud".to_owned();
    generated.model.kinds[0].collection.path = "changed-path".to_owned();
    let files = render::render(&generated.model, &Templates::builtin()).unwrap();
    has(&files, "README.md", "ChangedCloud");
    has(&files, "src/kinds/network/actuator.rs", "\"changed-path\"");
}

#[test]
fn a_setting_that_a_view_lacks_is_an_error_and_no_misspelling() {
    let read = |tables: &str| {
        let text = format!("{HEAD}{tables}");
        let reading = Source { name: "orc.toml", text: &text }.read();
        (reading.config.is_some(), reading.problems.iter().map(ToString::to_string).collect())
    };
    let newer = "orc.toml:6: `config::Config` is older than this setting, and cannot hold it \
                 (generate with `orc_scaffold::Generator`)";
    let kinds = "[kinds.AddressScope]\noperations.update = false";
    assert_eq!(read(kinds), (false, vec![newer.to_owned()]));
    let refused = toml::from_str::<Config>(&format!("{HEAD}{kinds}")).unwrap_err();
    assert!(refused.message().contains("`operations`"), "{refused}");
    assert!(Generator::new(&format!("{HEAD}{kinds}")).render().is_ok());

    let misspelt = "orc.toml:5: unknown setting `crat` (did you mean `crate`?)";
    assert_eq!(read("[crat]"), (true, vec![misspelt.to_owned()]));
}

/// `crate::model` and its like are the views. The generator's own are under `crate::stages`.
#[test]
fn nothing_else_uses_a_view() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
    let others = files.filter(|path| path.is_file() && !path.starts_with(src.join("compat")));
    let view =
        r"\bcrate::(\{([^}]*[ ,])?)?(api|catalog|compat|config|model|render|generate|Generated)\b";
    let view = regex_lite::Regex::new(view).unwrap();
    for path in others {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        assert_eq!(code.find(|line| view.is_match(line)), None, "in {}", path.display());
    }
}
