//! Real git, in a sandbox whose crate is `c`.

use std::process::Command;

use crate::support::{Output, Sandbox};

impl Sandbox {
    /// [`Sandbox::with_crate`], committed on `main`.
    pub fn with_repository() -> Self {
        let sandbox = Self::with_crate();
        sandbox.git("init --initial-branch main").exits(0);
        sandbox.commit();
        sandbox
    }

    /// Runs git with none of the machine's settings.
    pub fn git(&self, line: &str) -> Output {
        let mut command = Command::new("git");
        command
            .current_dir(self.path(""))
            .env_clear()
            .envs(std::env::var("PATH").map(|it| ("PATH", it)));
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")]);
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        Output::of(command.args(line.split_whitespace()))
    }

    pub fn commit(&self) {
        self.git("add --all").exits(0);
        self.git("commit --allow-empty --message step").exits(0);
    }

    /// Does `work` on a new branch from `main`, and commits it.
    pub fn on_branch(&self, name: &str, work: impl FnOnce()) {
        self.git(&format!("checkout -b {name} main")).exits(0);
        work();
        self.commit();
    }

    /// Resolves `orc.toml` by keeping the lines of both sides.
    pub fn keep_both_settings(&self) {
        let text = self.read("c/orc.toml");
        // Git moves lines that both sides have out of a conflict, so each side is read whole.
        let sides = ["2", "3"].map(|stage| self.git(&format!("show :{stage}:c/orc.toml")).stdout);
        if text.contains("<<<<<<<") {
            let tables = sides.iter().flat_map(|side| side.trim_end().split("\n\n"));
            let tables: indexmap::IndexSet<_> = tables.collect();
            self.write("c/orc.toml", Vec::from_iter(tables).join("\n\n") + "\n");
        }
    }

    /// The crate's files that have conflict markers.
    pub fn marked(&self) -> Vec<String> {
        let files = self.files("c").into_iter();
        files.filter(|(_, text)| text.contains("<<<<<<< ")).map(|(path, _)| path).collect()
    }
}
