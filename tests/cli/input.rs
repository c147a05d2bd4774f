//! Bad input, and harmless variation.

use crate::support::{Output, Sandbox};

#[test]
fn bad_flags_exit_2_with_their_place_and_a_way_out() {
    let long = format!("--kind {} --client identity --resource groups", "Long".repeat(20));
    let cases = [
        ("--kind LoadBalancr", "--kind LoadBalancr", "did you mean `LoadBalancer`"),
        ("--kind Pool --client octavio", "--client octavio", "did you mean `octavia`"),
        (
            "--kind Team --client identity --resource grops",
            "--resource grops",
            "did you mean `groups`",
        ),
        ("--kind ../Up", "--kind ../Up", "letters and digits"),
        ("--kind Type --client identity --resource groups", "--kind Type", "reserved"),
        (&long, "--kind LongLong", "longer than"),
        (
            "--kind Pool --optional-dependency Lisener",
            "--optional-dependency Lisener",
            "did you mean `Listener`",
        ),
        (
            "--kind LoadBalancer --import-dependency Domain",
            "--import-dependency Domain",
            "the candidates are",
        ),
        (
            "--kind Port --optional-dependency =x",
            "--optional-dependency",
            "write `Kind` or `Kind=wire_field`",
        ),
        (
            "--kind Project --required-dependency Domain --optional-dependency Domain",
            "--optional-dependency Domain",
            "both required and optional",
        ),
        ("--kind Domain --group Not_A_Group", "--group Not_A_Group", "help:"),
        ("--kind Domain --group x.k8s.io", "--group x.k8s.io", "k8s.io"),
        ("--kind Domain --group kubernetes.io", "--group kubernetes.io", "help:"),
        ("--kind Domain --name a/b", "--name a/b", "help:"),
        ("--kind Domain --runtime-path nowhere", "--runtime-path", "Cargo.toml"),
        ("--preset octavio", "--preset octavio", "did you mean `octavia`"),
    ];
    let sandbox = Sandbox::new();
    for (flags, place, help) in cases {
        sandbox
            .run_untouched(&format!("scaffold {flags}"))
            .exits(2)
            .says(&format!("--> {place}"))
            .says(help);
    }
    sandbox.run_untouched("scaffold --knid Pool").exits(2).says("--kind");
    sandbox
        .run_untouched("scaffold --kind Domain --out rt/Cargo.toml")
        .exits(2)
        .says("is not a folder");
}

#[test]
fn without_a_terminal_nothing_is_asked() {
    let sandbox = Sandbox::new();
    // An open pipe that never gets a line would block any attempt to read.
    let (reader, _writer) = std::io::pipe().unwrap();
    Output::of(sandbox.command("scaffold").stdin(reader)).exits(2).says("no kind is given");
}

#[test]
fn problems_in_the_file_and_in_the_flags_are_reported_together() {
    let sandbox = Sandbox::with_crate();
    sandbox.append(
        "c/orc.toml",
        "plurl = \"x\"\npolling.ready = \"soon\"\nfields.descripton.drop = true\n",
    );
    let command = "scaffold --kind Project --optional-dependency Domian --group k8s.io --out c";
    insta::assert_snapshot!(sandbox.run_untouched(command).exits(2).stderr);
    let report = sandbox.run(&format!("{command} --format json")).exits(2).json();
    assert_eq!(report["problems"].as_array().unwrap().len(), 5);
    assert_eq!(report["problems"][0]["line"], 12);
}

#[test]
fn a_cycle_of_guarded_references_is_refused() {
    let sandbox = Sandbox::with_crate();
    let guarded = "[kinds.Listener]\noptional-dependencies = [\"Pool\"]\nfields.default_pool_id.immutable = true\n\
                   [kinds.Pool]\noptional-dependencies = [\"Listener\"]\nfields.listener_id.guard = true\n";
    sandbox.append("c/orc.toml", guarded);
    sandbox
        .run_untouched("regenerate --out c")
        .exits(2)
        .says("guard = false")
        .says("--> c/orc.toml:");
}

#[test]
fn spellings_that_mean_the_same_give_the_same_crate() {
    let sandbox = Sandbox::new();
    let spellings: [&[&str]; 4] = [
        &[
            "--kind",
            "LoadBalancer",
            "--client",
            "load-balancer",
            "--optional-dependency",
            "Subnet,Project",
        ],
        &[
            "--kind",
            "loadbalancer",
            "--client",
            "octavia",
            "--optional-dependency",
            "Subnet, Project,",
        ],
        &[
            "--kind",
            "load_balancer",
            "--client",
            "load_balancer",
            "--optional-dependency",
            "Subnet,",
            "Project",
        ],
        &[
            "--kind=load-balancer",
            "--optional-dependency=Subnet",
            "--optional-dependency=Project,subnet",
        ],
    ];
    for (index, flags) in spellings.into_iter().enumerate() {
        Output::of(
            sandbox
                .command(&format!("scaffold --name x --runtime-path rt --out {index}"))
                .args(flags),
        )
        .exits(0);
        sandbox.assert_same("0", &index.to_string());
    }
}

#[test]
fn the_settings_read_the_same_however_an_editor_saved_them() {
    let sandbox = Sandbox::with_crate();
    let text = sandbox.read("c/orc.toml");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.trim_end().into(), utf16, windows.into_bytes()] {
        sandbox.write("c/orc.toml", saved);
        sandbox.run_untouched("regenerate --out c").exits(0);
    }
    sandbox.run("scaffold --kind SecurityGroup --out c").exits(0);
    let text = sandbox.read("c/orc.toml");
    assert!(
        text.starts_with('\u{feff}') && text.contains("\r\n[kinds.SecurityGroup]\r\n"),
        "{text:?}"
    );
}
