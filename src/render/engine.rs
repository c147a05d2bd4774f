//! Runs templates over a context. It knows nothing of what they say.
//!
//! A template's name is its output's path, so adding a file to the generated crate takes no code.

mod budget;
mod cargo_lock;
mod errors;
mod exported;
mod filters;
mod layout;
mod overrides;
mod path;
mod runtime;
mod templates;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use serde::Serialize;
use tera::{Context, Tera, Value};

use self::budget::Failure;
pub(crate) use self::exported::Exported;
use self::path::{OutputPath, Scope};
pub use self::runtime::runtime_files;
pub(crate) use self::runtime::runtime_files_as;
pub use self::templates::Templates;
pub use self::yaml::to_yaml;
use crate::output::{File, Files};
use crate::problem::{Problem, Problems};
use crate::{parallel, syntax};

/// What the templates give.
#[derive(Debug, Default)]
pub struct Output {
    pub files: Files,
    /// The paths of those whose template is executable.
    pub executable: BTreeSet<String>,
    /// What is amiss in the folders of templates.
    pub warnings: Vec<String>,
}

/// Renders every template: once, or once per kind, case or step, as its path asks.
///
/// `root` has `kinds`, each of which has `cases`, each of which has `steps`.
///
/// # Errors
///
/// Each template that fails, or whose output does not parse, is one problem.
pub fn render(templates: &Templates, root: impl Serialize + Send) -> Result<Files, Problems> {
    Ok(run(templates, root)?.files)
}

/// Like [`render`], with all that is known of the files.
pub fn run(templates: &Templates, root: impl Serialize + Send) -> Result<Output, Problems> {
    let (root, tera) = parallel::join(
        move || Context::from_serialize(&root),
        || compile(templates, Loops::Counted).or_else(|_| compile(templates, Loops::AsWritten)),
    );
    let root = root.map_err(|error| Problem::new(error.to_string()))?;
    let contexts = Contexts::of(&root);
    let mut tera = tera?;
    *tera.global_context() = root.clone();
    let renderer = Renderer { templates, tera, root, as_written: OnceLock::new() };

    let outputs = templates.iter().filter_map(|(name, _)| OutputPath::of(name));
    let outputs: Vec<_> = outputs.map(|output| (output, OnceLock::new())).collect();
    let jobs: Vec<_> = outputs
        .iter()
        .flat_map(|(output, overrun)| {
            contexts.at(output.scope).iter().map(move |context| (output, context, overrun))
        })
        .collect();
    let results = parallel::map(&jobs, |(output, context, overrun)| {
        let text = renderer.text(output.template, context, overrun)?;
        file(templates, output, context, text)
    });

    let (mut files, mut executable) = (Files::new(), BTreeSet::new());
    let mut makers = BTreeMap::new();
    let mut failures = BTreeMap::new();
    for ((output, ..), result) in jobs.iter().zip(results) {
        let problem = match result {
            Ok(None) => continue,
            Ok(Some((path, file))) => match makers.insert(path.to_lowercase(), output.template) {
                None => {
                    executable
                        .extend(templates.is_executable(output.template).then(|| path.clone()));
                    files.insert(path, file);
                    continue;
                }
                Some(first) => collision(templates, &path, first, output.template),
            },
            Err(problem) => problem,
        };
        failures.entry(output.template).or_insert(problem);
    }
    // A broken partial fails in the same way for every template that uses it.
    let mut problems = Vec::new();
    for problem in failures.into_values().chain(file_and_folder(templates, &makers)) {
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    parallel::discard((renderer.tera, renderer.root, contexts));
    let ignored = |file| format!("`{file}` is ignored: templates end in `.tera`");
    let warnings = templates.ignored().iter().map(ignored).collect();
    if problems.is_empty() {
        Ok(Output { files, executable, warnings })
    } else {
        Err(Problems(problems))
    }
}

/// What each run of a template adds to the root context. Tera's values are shared, not copied.
struct Contexts {
    whole: Vec<Context>,
    kinds: Vec<Context>,
    cases: Vec<Context>,
    steps: Vec<Context>,
}

impl Contexts {
    fn of(root: &Context) -> Self {
        let whole = Context::new();
        let kinds = each(&whole, "kind", root.get("kinds"));
        let within = |outers: &[Context], outer: &str, list: &'static str, name| -> Vec<_> {
            let inner = |context: &Context| {
                each(context, name, context.get(outer).and_then(|item| item.get_from_path(list)))
            };
            outers.iter().flat_map(inner).collect()
        };
        let cases = within(&kinds, "kind", "cases", "case");
        let steps = within(&cases, "case", "steps", "step");
        Self { whole: vec![whole], kinds, cases, steps }
    }

    fn at(&self, scope: Scope) -> &[Context] {
        match scope {
            Scope::Crate => &self.whole,
            Scope::Kind => &self.kinds,
            Scope::Case => &self.cases,
            Scope::Step => &self.steps,
        }
    }
}

/// `outer` once per item of `list`, with the item under `name`.
fn each(outer: &Context, name: &'static str, list: Option<&Value>) -> Vec<Context> {
    let with_item = |item: &Value| {
        let mut context = outer.clone();
        context.insert_value(name, item.clone());
        context
    };
    list.and_then(Value::as_array).unwrap_or_default().iter().map(with_item).collect()
}

/// What becomes of the loops in a user's templates, and of the blocks that those replace.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Loops {
    Counted,
    /// Only then do Tera's errors point at the right place.
    AsWritten,
}

fn compile(templates: &Templates, loops: Loops) -> Result<Tera, Problems> {
    let mut tera = Tera::new();
    tera.autoescape_on(Vec::<&str>::new());
    filters::register(&mut tera);
    budget::register(&mut tera);
    let sources = templates.for_tera().map(|(name, source)| {
        let is_counted = loops == Loops::Counted && templates.is_users(name);
        let source = if is_counted { budget::counting(&source) } else { source };
        let is_extended = loops == Loops::Counted && templates.is_overridden(name);
        (name, if is_extended { layout::ending_blocks(&source) } else { source })
    });
    match tera.add_raw_templates(sources) {
        Ok(()) => Ok(tera),
        Err(error) => Err(errors::of_compiling(templates, &error)),
    }
}

struct Renderer<'a> {
    templates: &'a Templates,
    tera: Tera,
    root: Context,
    /// The templates with their loops as written, once an error has to be placed.
    as_written: OnceLock<Option<Tera>>,
}

impl Renderer<'_> {
    /// A template that has exceeded a limit leaves that in `overrun`, and is not run again.
    fn text(
        &self,
        template: &str,
        context: &Context,
        overrun: &OnceLock<Problem>,
    ) -> Result<String, Problem> {
        if let Some(problem) = overrun.get() {
            return Err(problem.clone());
        }
        let origin = self.templates.origin(template);
        budget::render(&self.tera, template, context).map_err(|failure| match failure {
            Failure::Turns => overrun.get_or_init(|| budget::too_many_turns(origin)).clone(),
            Failure::Bytes => overrun.get_or_init(|| budget::too_many_bytes(origin)).clone(),
            Failure::Tera(error) => {
                // This run ends at the same error, so it needs no limits.
                let again = self.as_written().and_then(|it| it.render(template, context).err());
                errors::of_rendering(self.templates, template, &again.unwrap_or(error))
            }
        })
    }

    fn as_written(&self) -> Option<&Tera> {
        let compiled = self.as_written.get_or_init(|| {
            let mut tera = compile(self.templates, Loops::AsWritten).ok()?;
            *tera.global_context() = self.root.clone();
            Some(tera)
        });
        compiled.as_ref()
    }
}

/// The file that `text` is, unless it is blank.
fn file(
    templates: &Templates,
    output: &OutputPath,
    context: &Context,
    mut text: String,
) -> Result<Option<(String, File)>, Problem> {
    let template = output.template;
    text.truncate(text.trim_end().len());
    if text.is_empty() {
        return Ok(None);
    }
    text.push('\n');
    let origin = templates.origin(template);
    let path = output.fill(context).map_err(|problem| Problem {
        message: format!("the template `{origin}` {}", problem.message),
        ..problem
    })?;
    syntax::check(&path, &text, origin)?;
    Ok(Some((path, File { text, owner: output.owner })))
}

fn collision(templates: &Templates, path: &str, first: &str, second: &str) -> Problem {
    let (first, second) = (templates.origin(first), templates.origin(second));
    if first == second {
        Problem::new(format!("the template `{first}` gives `{path}` more than once"))
            .help("name it after something that differs each time, such as `[kind.slug]`")
    } else {
        Problem::new(format!("the templates `{first}` and `{second}` both give `{path}`"))
            .help("rename one of them")
    }
}

/// A path that one template makes a file of, and another needs as a folder.
fn file_and_folder(templates: &Templates, makers: &BTreeMap<String, &str>) -> Option<Problem> {
    makers.iter().find_map(|(path, inner)| {
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        let (folder, outer) = folders.find_map(|folder| makers.get_key_value(folder))?;
        let (outer, inner) = (templates.origin(outer), templates.origin(inner));
        let message = format!(
            "the template `{outer}` gives the file `{folder}`, which `{inner}` needs as a folder"
        );
        Some(Problem::new(message).help("rename one of them"))
    })
}

#[cfg(test)]
mod tests;
