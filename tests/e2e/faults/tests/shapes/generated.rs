//! The crate has the manual's examples, and its own kuttl cases and samples work.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use orc_faults::AnyKind;

use crate::kind::Kind::{self, Banner};
use crate::yard::{Yard, scenario, scenario_alone};

fn in_crate(path: &str) -> PathBuf {
    let root =
        env::var_os("ORC_CRATE").expect("ORC_CRATE is not set: use tests/e2e/apis/shapes/run");
    Path::new(&root).join(path)
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Runs `command` to its end, and returns what it printed.
fn output(y: &Yard, command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let log = y.cluster.logs.join("command.log");
    fs::write(&log, &text).expect("a log");
    let verdicts = Vec::from_iter(text.lines().filter(|line| line.contains("--- FAIL")));
    assert!(output.status.success(), "{command:?} failed; see {}\n{verdicts:#?}", log.display());
    text
}

fn assert_nothing_is_left(y: &Yard) {
    assert_eq!(Vec::from_iter(y.store().resources.iter().map(|it| it.kind)), [Banner]);
}

#[test]
fn the_crate_has_each_shape_of_the_manual() {
    let page = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/api-shapes.md"));
    let settings = read(&in_crate("orc.toml"));
    let (shapes, _) = page.split_once("\n## [kinds.Kind.operations]\n").expect("the reference");
    let examples = shapes.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
    let examples = Vec::from_iter(examples);
    assert!(examples.len() >= 5, "{examples:#?}");
    for example in examples {
        assert!(settings.contains(example), "tests/e2e/apis/shapes/orc.toml lacks:\n{example}");
    }
}

#[test]
fn the_samples_settle_and_go() {
    scenario(async |y| {
        let _manager = y.cluster.manager(&[]).await;
        y.kube.put_secret("yard-credentials", y.secret()).await;
        let kubectl = |verb: &str| {
            let mut command = Command::new("kubectl");
            command.args([verb, "--namespace", &y.kube.namespace, "-f"]);
            output(y, command.arg(in_crate("config/samples/all.yaml")));
        };
        kubectl("apply");
        for kind in Kind::ALL {
            let samples = y.kube.list(kind).await;
            assert!(!samples.is_empty(), "{kind:?} has no sample");
            for sample in samples {
                let id = y.kube.settled(kind, &sample.name()).await.id();
                assert!(y.store().get(kind, &id).is_some(), "the server lacks {kind:?} {id}");
            }
        }
        for kind in Kind::ALL {
            y.kube.delete(kind, "").await;
        }
        for kind in Kind::ALL {
            for sample in y.kube.list(kind).await {
                y.kube.gone(kind, &sample.name()).await;
            }
        }
        assert_nothing_is_left(y);
    });
}

#[test]
fn the_kuttl_cases_pass() {
    scenario_alone(async |y| {
        let _manager = y.cluster.manager_of_all().await;
        // kuttl writes a kubeconfig into its working folder.
        let work = env::temp_dir().join(&y.kube.namespace);
        let keys = work.join("keys");
        fs::create_dir_all(&keys).expect("a folder");
        for (key, value) in y.secret().as_object().expect("the Secret's keys") {
            fs::write(keys.join(key), value.as_str().expect("text")).expect("a key's file");
        }
        let cases = in_crate("tests/kuttl");
        let mut kuttl = Command::new("kubectl-kuttl");
        kuttl.current_dir(work).env("E2E_KUTTL_CREDENTIALS", keys);
        let log = output(y, kuttl.arg("test").arg(&cases).args(["--parallel=32", "--timeout=90"]));

        // It also succeeds when it has run nothing, or passed over a file.
        let names =
            fs::read_dir(cases).expect("the cases").map(|it| it.expect("a case").file_name());
        let names = Vec::from_iter(names.map(|name| name.to_string_lossy().into_owned()));
        for name in &names {
            assert!(
                log.contains(&format!("--- PASS: kuttl/harness/{name} (")),
                "{name} did not run"
            );
        }
        for kind in Kind::ALL {
            let start = format!("{}-", kind.plural().trim_end_matches('s'));
            assert!(names.iter().any(|name| name.starts_with(&start)), "{kind:?} has no case");
        }
        assert!(!log.lines().any(|line| line.contains("| Ignoring ") && line.contains(".yaml")));
        assert_nothing_is_left(y);
    });
}
