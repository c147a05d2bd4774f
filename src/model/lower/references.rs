//! Binds dependencies to the fields that take their IDs.

use indexmap::IndexMap;

use super::slots::{self, Slot};
use crate::field_path::FieldPath;
use crate::problem::{Problem, quoted};
use crate::stages::config::{DependencySpec, FieldSettings, KindSettings};
use crate::stages::model::Report;
use crate::stages::model::lookup::directory::Directory;
use crate::stages::model::lookup::identity::Identity;
use crate::stages::model::resource::Subject;

/// Which kind each reference field names, by dotted wire path, in the order of waits.
#[derive(Debug, Default)]
pub struct Bindings {
    /// Every field that holds an ID, bound or not.
    pub slots: Vec<Slot>,
    /// The references of `spec.resource`.
    pub resource: IndexMap<String, Binding>,
    /// The references of the import filter.
    pub filter: IndexMap<String, Binding>,
}

/// One field's dependency.
#[derive(Debug, Clone)]
pub struct Binding {
    /// The kind that it names.
    pub target: Identity,
    /// Whether the spec must give it.
    pub required: bool,
    /// Whether the user asked for it, or a create needs it, rather than the catalog offering it.
    pub wanted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    Required,
    Optional,
    Import,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Asker {
    Catalog,
    User,
}

/// Binds the catalog's dependencies, then the user's, then those that a create cannot do without.
pub fn bind(subject: &Subject<'_>, directory: &Directory<'_>, report: &mut Report) -> Bindings {
    let bindings = Bindings { slots: slots::find(subject, directory), ..Bindings::default() };
    let mut binder = Binder { subject, directory, report, bindings, asked: Vec::new() };
    if let Some(entry) = subject.entry.as_deref() {
        binder.bind_all(&entry.settings, Asker::Catalog);
    }
    binder.bind_all(subject.user, Asker::User);
    binder.add_indispensable();
    binder.mention_unbound();
    binder.bindings
}

impl Bindings {
    /// The slot at a dotted wire path.
    pub fn slot(&self, path: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.path == path)
    }

    /// The shortest way to ask for a reference in `slot`: `Kind` or `Kind=wire_field`.
    pub fn spelling(&self, slot: &Slot) -> Option<String> {
        let target = slot.target.as_ref()?;
        let rivals = self.slots.iter().filter(|other| {
            other.path != slot.path
                && other.target.as_ref() == Some(target)
                && (slot.nested || !other.nested)
        });
        Some(match rivals.count() {
            0 => target.kind.clone(),
            _ => format!("{}={}", target.kind, slot.path),
        })
    }
}

struct Binder<'a> {
    subject: &'a Subject<'a>,
    directory: &'a Directory<'a>,
    report: &'a mut Report,
    bindings: Bindings,
    /// What the user asked for so far, by path.
    asked: Vec<(String, Role, Identity)>,
}

impl Role {
    fn key(self) -> &'static str {
        match self {
            Self::Required => "required-dependencies",
            Self::Optional => "optional-dependencies",
            Self::Import => "import-dependencies",
        }
    }

    fn can_use(self, slot: &Slot) -> bool {
        if self == Self::Import { slot.selectable } else { slot.writable }
    }
}

impl Binder<'_> {
    fn bind_all(&mut self, settings: &KindSettings, asker: Asker) {
        for (role, specs) in [
            (Role::Required, &settings.required_dependencies),
            (Role::Optional, &settings.optional_dependencies),
            (Role::Import, &settings.import_dependencies),
        ] {
            for spec in specs {
                let is_unbound = |(path, field): (&String, &FieldSettings)| {
                    self.subject.is_dropped(FieldPath::new(path).first())
                        || (spec.field.as_ref() == Some(path)
                            && (field.drop == Some(true) || field.refers_to.as_deref() == Some("")))
                };
                let yields =
                    asker == Asker::Catalog && self.subject.user.fields.iter().any(is_unbound);
                match self.bind_one(spec, role, asker) {
                    // The user may drop a field that the catalog would bind.
                    Err(problem) if !yields => {
                        let keys = ["kinds", self.subject.kind(), role.key(), &spec.to_string()];
                        self.report.problems.push(problem.at(keys));
                    }
                    _ => {}
                }
            }
        }
    }

    fn bind_one(&mut self, spec: &DependencySpec, role: Role, asker: Asker) -> Result<(), Problem> {
        let (kind, client) = (self.subject.kind(), &self.subject.identity.client);
        let target = self.directory.resolve(&spec.kind, client).ok_or_else(|| {
            let problem = Problem::new(format!("unknown dependency `{}`", spec.kind));
            problem.suggest(&spec.kind, self.directory.names(client))
        })?;
        let slot = match &spec.field {
            Some(path) => self.named_slot(path, &target, role)?,
            None => self.fitting_slot(&target, role)?,
        };
        if asker == Asker::User {
            self.check_against_earlier(&slot.path, role, &target)?;
            if crate::naming::folded(&spec.kind) != target.kind.to_lowercase() {
                let text = format!("`{}` means the kind {} here", spec.kind, target.kind);
                self.report.note(kind, text);
            }
            if role == Role::Optional && slot.required {
                let text = format!("`{}` is required: a create needs `{}`", spec.kind, slot.path);
                self.report.note(kind, text);
            }
        }
        let required = role == Role::Required || (role == Role::Optional && slot.required);
        let tested = self.is_needed_by_tests(FieldPath::new(&slot.path).first());
        let binding =
            Binding { target, required, wanted: asker == Asker::User || required || tested };
        let bindings = &mut self.bindings;
        let bound =
            if role == Role::Import { &mut bindings.filter } else { &mut bindings.resource };
        bound.insert(slot.path, binding);
        Ok(())
    }

    /// Whether the kind's own tests, or those of its dependents, cannot do without a top-level field.
    fn is_needed_by_tests(&self, wire: &str) -> bool {
        let settings = &self.subject.settings;
        let groups = settings.exactly_one_of.iter().flatten().chain(&settings.require_one_of);
        let offered = groups.filter_map(|group| group.first());
        let listed = settings.test.as_dependency.iter().chain(&settings.test.always).flatten();
        listed.chain(offered).any(|needed| needed == wire)
            || self.subject.writable.get(wire).is_some_and(|schema| schema.required)
    }

    fn check_against_earlier(
        &mut self,
        path: &str,
        role: Role,
        target: &Identity,
    ) -> Result<(), Problem> {
        for (_, earlier_role, earlier) in self.asked.iter().filter(|(earlier, ..)| earlier == path)
        {
            if earlier != target {
                let kinds = quoted([&earlier.kind, &target.kind], "and");
                return Err(Problem::new(format!("`{path}` is bound to both {kinds}"))
                    .help("keep one of them"));
            }
            if (*earlier_role, role) == (Role::Required, Role::Optional) {
                let message = format!("dependency `{}` is both required and optional", target.kind);
                return Err(Problem::new(message).help("keep it in one of the two lists"));
            }
        }
        self.asked.push((path.to_owned(), role, target.clone()));
        Ok(())
    }

    fn usable(&self, role: Role) -> impl Iterator<Item = &Slot> {
        self.bindings.slots.iter().filter(move |slot| role.can_use(slot))
    }

    fn named_slot(&self, path: &str, target: &Identity, role: Role) -> Result<Slot, Problem> {
        let kind = self.subject.kind();
        let unmarked = FieldPath::new(path).unmarked();
        let Some(slot) = self.usable(role).find(|slot| slot.path == unmarked) else {
            let problem =
                Problem::new(format!("{kind} has no field `{path}` that takes an ID there"));
            return Err(problem.suggest(path, self.usable(role).map(|slot| &slot.path)));
        };
        match slot.target.as_ref().filter(|known| !known.same_resource(target)) {
            None => Ok(slot.clone()),
            Some(known) => {
                let message =
                    format!("`{path}` takes the ID of a {}, not of a {}", known.kind, target.kind);
                let help =
                    format!("if that is wrong, set `refers-to` in [kinds.{kind}.fields.{path}]");
                Err(Problem::new(message).help(help))
            }
        }
    }

    fn fitting_slot(&self, target: &Identity, role: Role) -> Result<Slot, Problem> {
        let fits =
            |slot: &&Slot| slot.target.as_ref().is_some_and(|known| known.same_resource(target));
        let mut fitting: Vec<_> = self.usable(role).filter(fits).collect();
        if fitting.iter().any(|slot| !slot.nested) {
            fitting.retain(|slot| !slot.nested);
        }
        let (dependency, kind) = (&target.kind, self.subject.kind());
        match fitting.as_slice() {
            [slot] => Ok((*slot).clone()),
            [] => {
                let spell = |slot: &Slot| match &slot.target {
                    Some(known) => format!("{}={}", known.kind, slot.path),
                    None => format!("<Kind>={}", slot.path),
                };
                let candidates: Vec<_> = self.usable(role).map(spell).collect();
                let help = match candidates.as_slice() {
                    [] => format!("{kind} can have no such dependency"),
                    _ => format!("the candidates are {}", quoted(&candidates, "and")),
                };
                Err(Problem::new(format!("dependency `{dependency}` fits no field of {kind}"))
                    .help(help))
            }
            several => {
                let choices = several.iter().map(|slot| format!("{dependency}={}", slot.path));
                Err(Problem::new(format!(
                    "dependency `{dependency}` fits several fields of {kind}"
                ))
                .help(format!("choose with {}", quoted(choices, "or"))))
            }
        }
    }

    fn add_indispensable(&mut self) {
        let subject = self.subject;
        let one_of = subject.settings.require_one_of.as_deref().unwrap_or_default();
        let is_given = |path: &String| match self.bindings.slot(path) {
            Some(_) => self.bindings.resource.contains_key(path),
            None => !subject.is_dropped(path),
        };
        let stand_in = if one_of.iter().any(is_given) {
            None
        } else {
            one_of.iter().find(|p| !subject.is_dropped(p))
        };
        for slot in self.bindings.slots.clone() {
            let Some(target) =
                slot.target.filter(|_| slot.required || stand_in == Some(&slot.path))
            else {
                continue;
            };
            let text = format!(
                "added the required dependency {}: a create needs `{}`",
                target.kind, slot.path
            );
            let binding = self.bindings.resource.entry(slot.path.clone()).or_insert_with(|| {
                self.report.note(subject.kind(), text);
                Binding { target, required: true, wanted: true }
            });
            if subject.is_parent(&slot.path) {
                self.bindings.filter.insert(slot.path, binding.clone());
            }
        }
    }

    fn mention_unbound(&mut self) {
        if !self.directory.is_requested(self.subject.identity) {
            return;
        }
        let kind = self.subject.kind();
        let is_kept = !self.subject.edition().is_first();
        let unbound =
            |slot: &&Slot| slot.writable && !self.bindings.resource.contains_key(&slot.path);
        for slot in self.bindings.slots.iter().filter(unbound) {
            let path = &slot.path;
            self.report.note(
                kind,
                match self.bindings.spelling(slot) {
                    Some(spelling) if is_kept => format!(
                        "`{path}` takes an ID as it is; `--optional-dependency {spelling}` makes it a reference"
                    ),
                    Some(spelling) => {
                        format!("`{path}` is left out; `--optional-dependency {spelling}` adds it")
                    }
                    None if slot.required || is_kept => {
                        format!("`{path}` takes an ID as it is: no known kind fits it")
                    }
                    None => format!(
                        "`{path}` is left out; `--optional-dependency <Kind>={path}` adds it"
                    ),
                },
            );
        }
    }
}
