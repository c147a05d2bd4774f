//! Seeded random histories of edits and commands. The writer's own tests run many more, faster.

use crate::support::Sandbox;

const EDITED: [&str; 6] = [
    "c/NOTES.md",
    "c/README.md",
    "c/src/kinds/mod.rs",
    "c/src/kinds/domain/types.rs",
    "c/src/kinds/security_group/actuator.rs",
    "c/src/kinds/security_group/hooks.rs",
];

fn insert(sandbox: &Sandbox, path: &str, line: &str, random: &mut fastrand::Rng) {
    let text = sandbox.read(path);
    // Any conflict is resolved by keeping both sides.
    let is_marker = |line: &str| {
        ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker))
    };
    let mut lines: Vec<_> = text.split_inclusive('\n').filter(|line| !is_marker(line)).collect();
    lines.insert(random.usize(..=lines.len()), line);
    sandbox.write(path, lines.concat());
}

#[test]
fn no_history_loses_a_line_and_a_second_run_changes_nothing() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let sandbox = Sandbox::with_crate();
        let mut written = Vec::new();
        for turn in 0..12 {
            for path in
                random.choose_multiple(EDITED, 3).into_iter().filter(|path| sandbox.exists(path))
            {
                let line = format!("// by hand {turn}\n");
                insert(&sandbox, path, &line, &mut random);
                written.push((path, line));
            }
            let mut command = "regenerate";
            match random.u8(..7) {
                0 | 1 => {
                    insert(&sandbox, "t/NOTES.md.tera", &format!("template {turn}\n"), &mut random)
                }
                2 | 3 if sandbox.read("c/orc.toml").contains("SecurityGroup") => {
                    command = "remove SecurityGroup"
                }
                2..=4 => command = "scaffold --kind SecurityGroup",
                5 => sandbox.delete("c/.orc"),
                _ => sandbox.replace("c/orc.toml", "name = \"c", "name = \"cc"),
            }
            let code = sandbox.run(&format!("{command} --out c")).code;
            assert!(matches!(code, Some(0 | 1)), "seed {seed}, turn {turn}: {command}");
            assert_eq!(
                sandbox.run_untouched("regenerate --out c").code,
                code,
                "seed {seed}, turn {turn}"
            );
            for (path, line) in &written {
                assert!(
                    sandbox.read(path).contains(line),
                    "seed {seed}, turn {turn}: {path} lost {line}"
                );
            }
        }
    }
}
