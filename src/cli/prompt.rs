//! Asks for what the flags of `scaffold` leave out.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;

use dialoguer::console::Term;
use dialoguer::theme::ColorfulTheme;
use dialoguer::{Confirm, FuzzySelect, Input, MultiSelect};

use super::args::Scaffold;
use super::run::{Mode, Run};
use super::terminal::{self, shell_word};
use super::{document, scaffold};
use crate::inputs::Document;
use crate::naming::folded;
use crate::paths;
use crate::problem::{Problem, Problems, quoted};
use crate::stages::catalog::{Catalog, Entry};
use crate::stages::model::{self, Candidate, DEFAULT_GROUP};

/// The status by which shells know that Ctrl-C ended a process.
const INTERRUPTED: i32 = 130;

/// The answers so far, as the flags that would have given them.
#[derive(Default)]
struct Answers(Vec<String>);

/// On a terminal, asks for what the command cannot do without. Without a kind that is everything
/// which the flags leave open. Then prints the command that needs no asking.
/// `typed` is the command line so far, without the program's name.
pub fn ask(
    args: &mut Scaffold,
    document: Option<&Document>,
    typed: &[OsString],
) -> Result<(), Problems> {
    let is_refused = args.non_interactive || args.go.interactive == Some(false);
    if is_refused || !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(());
    }
    let here = args.writing.out.clone().unwrap_or_else(paths::here);
    let is_new = !paths::is_crate(&here);
    let is_custom = args.custom || args.client_crate.is_some();
    let lacks_kind = args.kind.is_none() && args.preset.is_none() && args.set.is_empty();
    let is_for_openstack =
        args.client_crate.is_none() && document.is_none_or(|it| it.service.is_some());
    let mut answers = Answers::default();

    if lacks_kind && is_custom {
        args.kind = Some(answers.text("--kind", "Kind, like FirewallRule", None)?);
    } else if lacks_kind {
        let mut run = Run::start(&here, &args.writing, Mode::DryRun)?;
        document.map(|document| document::record(&mut run, document)).transpose()?;
        let has_dependencies = run.before.as_ref().is_some_and(|it| it.package.with_dependencies);
        let catalog = run.catalog()?;
        drop(run);
        answers.kind(&catalog, args, has_dependencies)?;
    }
    // A crate that exists may have the kind already, and a document says where its kinds are.
    let is_listed = |kind: &String| {
        let config = Run::start(&here, &args.writing, Mode::DryRun).ok().and_then(|run| run.before);
        config.is_some_and(|it| it.kinds.keys().any(|key| folded(key) == folded(kind)))
    };
    let says_where =
        |it: &String| ["client", "resource", "operations"].iter().any(|key| it.contains(key));
    if args.custom
        && is_for_openstack
        && !args.kind.as_ref().is_some_and(is_listed)
        && !args.set.iter().any(says_where)
    {
        if args.client.is_none() {
            args.client = Some(answers.text("--client", "Its service, like network", None)?);
        }
        if args.resource.is_none() {
            let question = "Its path there, like fwaas/firewall_rules";
            args.resource = Some(answers.text("--resource", question, None)?);
        }
    }
    let is_new = is_new && !paths::is_crate(&scaffold::out(args));
    let has_group = args.group.is_some() || args.set.iter().any(|it| it.starts_with("crate.group"));
    if is_new && !has_group && (lacks_kind || !is_for_openstack) {
        let (question, default) = match is_for_openstack {
            true => ("API group", Some(DEFAULT_GROUP)),
            false => ("API group, like cloud.example.com", None),
        };
        let group = loop {
            let group = text(question, default)?;
            match model::fault_of_group(&group) {
                Some(problem) => terminal::tell(&problem.to_string()),
                None => break group,
            }
        };
        args.group = Some(group).filter(|group| Some(&**group) != default);
        args.group.iter().for_each(|group| answers.add("--group", group));
    }
    if lacks_kind && args.writing.out.is_none() && !paths::is_crate(&here) {
        let default = scaffold::out(args).display().to_string();
        args.writing.out = Some(answers.text("--out", "Folder", Some(&default))?.into());
    }

    if !answers.0.is_empty() {
        let typed = typed.iter().map(|word| shell_word(&word.to_string_lossy()));
        let words = Vec::from_iter(typed.chain(answers.0)).join(" ");
        terminal::tell(&format!("\nThe same without questions:\n  orc-scaffold {words}\n"));
    }
    Ok(())
}

impl Answers {
    fn add(&mut self, flag: &str, value: &str) {
        self.0.extend([flag.to_owned(), shell_word(value)]);
    }

    fn text(
        &mut self,
        flag: &str,
        question: &str,
        default: Option<&str>,
    ) -> Result<String, Problem> {
        text(question, default).inspect(|value| self.add(flag, value))
    }

    /// Asks for one of the catalog's kinds, and for its dependencies.
    fn kind(
        &mut self,
        catalog: &Catalog,
        args: &mut Scaffold,
        has_dependencies: bool,
    ) -> Result<(), Problems> {
        let entry = choose_kind(catalog, args.client.as_deref())?;
        args.kind = Some(entry.kind.clone());
        self.add("--kind", &entry.kind);

        let candidates = model::preview(catalog, &entry.into(), None)?.candidates;
        if scaffold::dependencies(args).next().is_none() {
            let mut ask = |flag, question, is_offered: &dyn Fn(&Candidate) -> bool| {
                let offered = candidates.iter().filter(|candidate| is_offered(candidate));
                let chosen = choose_dependencies(question, offered)?;
                if !chosen.is_empty() {
                    self.add(flag, &chosen.join(","));
                }
                Ok::<_, Problem>(chosen)
            };
            let optional =
                ask("--optional-dependency", "References that an object may give", &|c| {
                    c.create && !c.required
                })?;
            let is_left =
                |c: &Candidate| c.create && !c.required && !optional.contains(&c.spelling);
            args.required_dependency =
                ask("--required-dependency", "References that every object must give", &is_left)?;
            args.import_dependency =
                ask("--import-dependency", "References that an import filter may give", &|c| {
                    c.import
                })?;
            args.optional_dependency = optional;
        }

        let is_used = |it: &&Candidate| {
            let mut given = scaffold::dependencies(args).map(|(_, _, spelling)| spelling);
            it.required
                || given.any(|given| given == it.spelling || folded(given) == folded(&it.kind))
        };
        let in_orc = |kind: &&String| catalog.entries().any(|it| it.orc && it.kind == **kind);
        let others = candidates.iter().filter(is_used).map(|it| &it.kind).filter(in_orc);
        let others: BTreeSet<_> = others.filter(|kind| **kind != entry.kind).collect();
        if !others.is_empty() && !args.with_dependencies && !has_dependencies {
            let question =
                format!("Generate {} too? If not, Go ORC must serve them", quoted(others, "and"));
            let confirm = Confirm::with_theme(theme()).with_prompt(question).default(false);
            args.with_dependencies = answer(confirm.interact_opt())?;
            self.0.extend(args.with_dependencies.then(|| "--with-dependencies".to_owned()));
        }
        Ok(())
    }
}

/// Also prepares the terminal for the first question.
fn theme() -> &'static ColorfulTheme {
    static THEME: LazyLock<ColorfulTheme> = LazyLock::new(|| {
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            dialoguer::console::set_colors_enabled_stderr(false);
        }
        // The prompts hide the cursor. If this cannot be set up, an interrupt only leaves it hidden.
        _ = ctrlc::set_handler(|| {
            _ = Term::stderr().show_cursor();
            std::process::exit(INTERRUPTED);
        });
        ColorfulTheme::default()
    });
    &THEME
}

fn text(question: &str, default: Option<&str>) -> Result<String, Problem> {
    let mut input = Input::<String>::with_theme(theme()).with_prompt(question);
    if let Some(default) = default {
        input = input.default(default.to_owned());
    }
    Ok(answer(input.interact_text().map(Some))?.trim().to_owned())
}

fn choose_kind<'a>(catalog: &'a Catalog, client: Option<&str>) -> Result<&'a Entry, Problem> {
    // An unknown client is reported later, with all else.
    let service = client.and_then(|client| catalog.service(client));
    let mut entries: Vec<_> = catalog
        .entries()
        .filter(|entry| service.is_none_or(|service| service.name == entry.client))
        .collect();
    // Among equal matches the earlier wins, so `Pool` must come before `PoolMember`.
    entries.sort_by_key(|entry| &entry.kind);
    let items = entries.iter().map(|entry| format!("{} ({})", entry.kind, entry.client));
    let select = FuzzySelect::with_theme(theme())
        .with_prompt("Kind (type to search)")
        .items(items)
        .default(0)
        .max_length(12);
    Ok(entries[answer(select.interact_opt())?])
}

fn choose_dependencies<'a>(
    question: &str,
    candidates: impl Iterator<Item = &'a Candidate>,
) -> Result<Vec<String>, Problem> {
    let candidates: Vec<_> = candidates.collect();
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let items =
        candidates.iter().map(|candidate| format!("{} ({})", candidate.kind, candidate.field));
    let select = MultiSelect::with_theme(theme())
        .with_prompt(format!("{question} (space selects)"))
        .items(items);
    Ok(answer(select.interact_opt())?
        .into_iter()
        .map(|index| candidates[index].spelling.clone())
        .collect())
}

fn answer<T>(result: dialoguer::Result<Option<T>>) -> Result<T, Problem> {
    match result {
        Ok(Some(answer)) => Ok(answer),
        Ok(None) => Err(Problem::new("cancelled; nothing was written")),
        Err(error) => {
            // An interrupt arrives here too, and may do so before its handler runs.
            _ = Term::stderr().show_cursor();
            Err(Problem::new(format!("cannot ask: {error}")).help("pass `--kind KIND`"))
        }
    }
}
