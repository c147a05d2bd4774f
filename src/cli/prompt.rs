//! Asks for what the flags of `scaffold` leave out.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

use dialoguer::console::Term;
use dialoguer::theme::ColorfulTheme;
use dialoguer::{FuzzySelect, Input, MultiSelect};

use super::args::Scaffold;
use super::scaffold;
use super::terminal::{self, shell_word};
use crate::paths;
use crate::problem::{Problem, Problems};
use crate::stages::catalog::{Catalog, Entry};
use crate::stages::model::{self, Candidate};

/// The status by which shells know that Ctrl-C ended a process.
const INTERRUPTED: i32 = 130;

/// Whether there is someone to ask, who has not said not to.
pub fn is_welcome(args: &Scaffold) -> bool {
    let is_refused = args.non_interactive || args.go.interactive == Some(false);
    // There is no list to choose such a kind from.
    let is_custom = args.custom || args.client_crate.is_some();
    !is_refused && !is_custom && io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks for the kind, its dependencies and the folder, and prints the command that needs no asking.
/// `typed` is the command line so far, without the program's name.
pub fn ask(catalog: &Catalog, args: &mut Scaffold, typed: &[OsString]) -> Result<(), Problems> {
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        dialoguer::console::set_colors_enabled_stderr(false);
    }
    // The prompts hide the cursor. If this cannot be set up, an interrupt only leaves it hidden.
    _ = ctrlc::set_handler(|| {
        _ = Term::stderr().show_cursor();
        std::process::exit(INTERRUPTED);
    });
    let mut answers = Vec::new();
    let entry = choose_kind(catalog, args.client.as_deref())?;
    args.kind = Some(entry.kind.clone());
    answers.push(("--kind", entry.kind.clone()));

    if scaffold::dependencies(args).next().is_none() {
        let candidates = model::preview(catalog, &entry.into(), None)?.candidates;
        let mut ask = |flag, question, is_offered: &dyn Fn(&Candidate) -> bool| {
            let chosen = choose_dependencies(
                question,
                candidates.iter().filter(|candidate| is_offered(candidate)),
            )?;
            answers.extend((!chosen.is_empty()).then(|| (flag, chosen.join(","))));
            Ok::<_, Problem>(chosen)
        };
        let optional = ask("--optional-dependency", "References that an object may give", &|c| {
            c.create && !c.required
        })?;
        let is_left = |c: &Candidate| c.create && !c.required && !optional.contains(&c.spelling);
        args.required_dependency =
            ask("--required-dependency", "References that every object must give", &is_left)?;
        args.import_dependency =
            ask("--import-dependency", "References that an import filter may give", &|c| c.import)?;
        args.optional_dependency = optional;
    }

    let is_new = !paths::is_crate(args.writing.out.as_deref().unwrap_or(Path::new(".")));
    if args.openapi.is_some() && args.client.is_none() && args.group.is_none() && is_new {
        let theme = ColorfulTheme::default();
        let question = Input::with_theme(&theme).with_prompt("API group, like cloud.example.com");
        let group: String = answer(question.interact_text().map(Some))?;
        args.group = Some(group.clone());
        answers.push(("--group", group));
    }

    if args.writing.out.is_none() && !paths::is_crate(Path::new(".")) {
        let default = scaffold::default_out(args).display().to_string();
        let out: String = answer(
            Input::with_theme(&ColorfulTheme::default())
                .with_prompt("Folder")
                .default(default)
                .interact_text()
                .map(Some),
        )?;
        args.writing.out = Some(out.clone().into());
        answers.push(("--out", out));
    }

    let typed = typed.iter().map(|word| shell_word(&word.to_string_lossy()));
    let answered = answers.iter().map(|(flag, value)| format!("{flag} {}", shell_word(value)));
    let words: Vec<_> = typed.chain(answered).collect();
    terminal::tell(&format!("\nThe same without questions:\n  orc-scaffold {}\n", words.join(" ")));
    Ok(())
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
    let theme = ColorfulTheme::default();
    let select = FuzzySelect::with_theme(&theme)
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
    let theme = ColorfulTheme::default();
    let select = MultiSelect::with_theme(&theme)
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
