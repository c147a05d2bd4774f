//! The scenarios of unmanaged objects.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::Examples;
use super::object::{Body, Family, Object};
use super::step::{Case, Command, Script};
use super::values::{self, Round, Values};
use crate::stages::model::TAGS;
use crate::stages::model::kind::shape::Shape;
use crate::stages::model::kind::{Filter, FilterTest, Input, Kind, Reference, Source, TagRule};

pub fn import<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    let mut script = Script::new(kind, "import");
    let case = script.name.clone();
    let no_match = format!("Waiting for {} resource to be created externally", kind.provider.name);
    // Without a text of its own, only its references tell this case's resource from another's.
    let has_text =
        kind.filters.iter().any(|f| f.wire == kind.name_field || f.wire == "description");
    let is_used = |f: &Filter| f.reference.is_none() || !has_text;
    let used: HashSet<_> = kind.filters.iter().filter(|f| is_used(f)).map(|f| &f.wire).collect();
    let filtered = |input: &Input| used.contains(&input.wire);
    let mut pair = Pair::new(examples, kind, &case, ["external", "decoy"]);
    let wanted = pair.first.object(kind, &format!("{case}-external"), filtered);
    let mut decoy = pair.second().sibling(kind, &format!("{case}-external-not-this-one"), filtered);
    let is_parent = |f: &Filter| f.test == FilterTest::Parent;
    let subject =
        Object::new(kind, &case, Body::Filter(filter(&wanted, |f| is_parent(f) || is_used(f))));
    let selector = |object: &Object<'_>| filter(object, |f| !is_parent(f) && is_used(f));
    let selected = selector(&wanted);
    if selected.is_empty() {
        return None;
    }
    // A kind without a name needs some other difference.
    let mut is_told_apart = selector(&decoy) != selected;
    for input in kind.inputs.iter().filter(|input| {
        filtered(input) && input.wire != TAGS && !kind.collection.parents.contains(&input.wire)
    }) {
        if is_told_apart {
            break;
        }
        let other = pair.first.with_maker(&decoy.name, |maker| maker.value(input, Round::Second));
        if let Some(other) = other.filter(|other| Some(other) != decoy.value(input).as_ref()) {
            decoy.set(input, other);
            is_told_apart = selector(&decoy) != selected;
        }
    }
    let decoy = Some(decoy).filter(|_| kind.test.siblings && is_told_apart);

    let step = script.step("An import whose filter uses every field waits for a match.");
    step.dependencies = pair.first.members();
    step.resources.push(subject.clone());
    step.waits(&subject, &no_match);

    if let Some(decoy) = &decoy {
        let step = script.step("A near match settles, and the import goes on waiting.");
        step.dependencies = pair.second_members();
        step.resources.push(decoy.clone());
        step.settles(decoy);
        step.waits(&subject, &no_match);
    }

    let step = script.step("The true match is created, and the import settles on it.");
    step.resources.push(wanted.clone());
    step.settles_like(&subject, &wanted);
    step.compare_ids(&subject, "==", &wanted);
    decoy.iter().for_each(|decoy| step.compare_ids(&wanted, "!=", decoy));

    if kind.imports_by_id() {
        let by_id = Object::new(kind, &format!("{case}-by-id"), Body::Filter(Values::new()));
        let mut manifest = by_id.manifest(script.cloud());
        manifest["spec"]["import"] = json!({ "id": "$id" });
        let step = script.step("The same resource is imported by its ID.");
        let kubectl = r#"kubectl --namespace "$NAMESPACE""#;
        let get = format!("{kubectl} get {} -o 'jsonpath={{.status.id}}'", wanted.kubectl_name());
        let script =
            format!("set -eu\nid=$({get})\n{kubectl} apply -f - <<EOF\n{manifest:#}\nEOF\n");
        step.step.commands.push(Command::Script { script });
        step.settles_like(&by_id, &wanted);
        step.compare_ids(&by_id, "==", &wanted);
    }
    Some(script.finish())
}

pub fn import_error<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    let mut script = Script::new(kind, "import-error");
    let case = script.name.clone();
    let shared = shareable(kind);
    // Twins under one parent would name the same object, and so be one association.
    let is_a_pair = kind.is_nested()
        && kind.input(&kind.collection.id_field).is_some_and(|id| id.reference().is_some());
    // Under one parent the parent alone is ambiguous enough.
    let can_look_alike = shared.is_some() || kind.is_nested();
    if !kind.test.siblings || !kind.has_list() || is_a_pair || !can_look_alike {
        return None;
    }
    let mut pair = Pair::new(examples, kind, &case, ["one", "two"]);
    let mut twins = [
        pair.first.object(kind, &format!("{case}-one"), |_| false),
        pair.second().sibling(kind, &format!("{case}-two"), |_| false),
    ];
    if let Some(input) = shared {
        let value = shared_value(&pair.first, input, &case);
        twins.iter_mut().for_each(|twin| twin.set(input, value.clone()));
    }
    let by_shared = |f: &Filter| match f.test {
        FilterTest::Parent => true,
        FilterTest::Tags { rule, .. } if rule != TagRule::All => false,
        _ => shared.is_some_and(|input| input.wire == f.wire),
    };
    let subject = Object::new(kind, &case, Body::Filter(filter(&twins[0], by_shared)));

    let step = script.step("Two resources that look alike settle.");
    step.dependencies = [pair.first.members(), pair.second_members()].concat();
    twins.iter().for_each(|twin| step.settles(twin));
    step.compare_ids(&twins[0], "!=", &twins[1]);
    step.resources.extend(twins);

    let step = script.step("An import that matches both stops, and says why.");
    step.fails(
        &subject,
        &format!("found more than one matching {} resource during import", kind.provider.name),
    );
    step.resources.push(subject);
    Some(script.finish())
}

pub fn import_dependency<'a>(examples: &'a Examples<'a>, kind: &'a Kind) -> Option<Case> {
    if !kind.has_list() {
        return None;
    }
    let mut script = Script::new(kind, "import-dependency");
    let case = script.name.clone();
    let usable = |f: &&Filter| {
        // What the cloud has already cannot be waited for.
        let is_made =
            |to: &Reference| to.test_object.as_ref().is_none_or(|own| own.filter.is_none());
        f.reference.as_ref().is_some_and(|to| examples.can_use(to) && is_made(to))
    };
    let references: Vec<_> = kind.filters.iter().filter(usable).collect();
    let is_named = |input: &Input| references.iter().any(|f| f.wire == input.wire);
    let mut real = Family::new(examples, &case, &format!("{case}-external"));
    let mut other = Family::new(examples, &case, &format!("{case}-decoy"));
    let mut wanted = real.object(kind, &format!("{case}-external"), is_named);
    let mut decoy = other.sibling(kind, &format!("{case}-decoy"), is_named);
    // A parent may come with resources of its own, so the filter has a mark that only these two have.
    let mut selector = Values::new();
    if let Some(input) = shareable(kind).filter(|input| input.wire != TAGS) {
        let value = shared_value(&real, input, &case);
        [&mut wanted, &mut decoy].into_iter().for_each(|it| it.set(input, value.clone()));
        selector = filter(&wanted, |f| f.wire == input.wire);
    } else if kind.is_nested() {
        selector = filter(&wanted, |f| f.wire == kind.name_field);
    }

    // Only a reference that a spec can set puts a resource where the filter looks.
    let (placed, unplaced): (Vec<&Filter>, Vec<_>) = references
        .iter()
        .copied()
        .partition(|f| kind.input(&f.wire).is_some_and(|input| wanted.value(input).is_some()));
    let can_match = !placed.is_empty();
    let mut parents: Vec<Object<'a>> = Vec::new();
    for reference in if can_match { placed } else { unplaced } {
        let target = reference.reference.as_ref()?;
        real.add_target(target);
        let member = real.member(target)?;
        // An import under a parent would first wait for that parent.
        let is_named = |f: &Filter| f.wire == member.kind.name_field && !member.kind.is_nested();
        let ending = member.name.rsplit('-').next()?;
        let parent = Object::new(
            member.kind,
            &format!("{case}-{ending}"),
            Body::Filter(filter(member, is_named)),
        );
        if !parent.values().is_empty() {
            values::put(&mut selector, &reference.name, parent.name.as_str().into());
            parents.extend(parents.iter().all(|known| known.name != parent.name).then_some(parent));
        }
    }
    for given in
        kind.filters.iter().filter(|f| f.test == FilterTest::Parent && f.reference.is_none())
    {
        values::put(&mut selector, &given.name, wanted.value(kind.input(&given.wire)?)?);
    }
    let lacks_parent = kind
        .filters
        .iter()
        .any(|f| f.test == FilterTest::Parent && values::get(&selector, &f.name).is_none());
    if parents.is_empty() || lacks_parent {
        return None;
    }
    let subject = Object::new(kind, &case, Body::Filter(selector));
    let lines = parents
        .iter()
        .map(|parent| format!("Waiting for {}/{} to be ready", parent.kind.name(), parent.name));
    let message = lines.collect::<Vec<_>>().join("\n");

    let step = script.step("The filter names imports that are waiting themselves, and says so.");
    step.dependencies.clone_from(&parents);
    step.resources.push(subject.clone());
    step.waits(&subject, &message);

    if can_match {
        let step =
            script.step("A resource under other parents settles, and the import goes on waiting.");
        step.dependencies = other.members();
        step.settles(&decoy);
        step.resources.push(decoy);
        step.waits(&subject, &message);

        let step =
            script.step("The true parents and resource are created, and the import settles on it.");
        step.dependencies = real.members();
        step.settles_like(&subject, &wanted);
        step.compare_ids(&subject, "==", &wanted);
        step.resources.push(wanted);
    }

    let step =
        script.step("What the filter names is deleted, and goes at once: imports set no guard.");
    step.step.delete = parents.iter().map(Object::reference).collect();
    step.step.absent = step.step.delete.clone();

    let step = script.step("The import is deleted, and goes.");
    step.step.delete.push(subject.reference());
    step.step.absent.push(subject.reference());
    Some(script.finish())
}

/// A field of the filter in which two resources may be alike.
fn shareable(kind: &Kind) -> Option<&Input> {
    let can_share = |input: &&Input| {
        let is_free_text = matches!(input.shape.leaf(), Shape::String(_));
        let is_id = input.wire == kind.collection.id_field;
        // It may belong to another variant than the tests'.
        let is_left_out = kind.choices.unions.contains_key("") && input.is_left_out_of_tests();
        is_free_text
            && !is_left_out
            && !is_id
            && !kind.test.unique.contains(&input.wire)
            && kind.filters.iter().any(|f| f.wire == input.wire)
    };
    ["description", TAGS, &kind.name_field]
        .into_iter()
        .filter_map(|wire| kind.input(wire))
        .find(can_share)
}

fn shared_value(family: &Family<'_>, input: &Input, case: &str) -> Value {
    match input.source {
        Source::Name => family.with_maker(case, |maker| maker.cloud_name(input, case)).into(),
        _ if input.shape.is_list() => json!([case]),
        _ => json!(case),
    }
}

/// A filter that matches `object`, from the fields that `keep` picks.
pub fn filter(object: &Object<'_>, keep: impl Fn(&Filter) -> bool) -> Values {
    let mut values = Values::new();
    let inputs: HashMap<_, _> = object.kind.inputs.iter().rev().map(|it| (&it.wire, it)).collect();
    for field in object.kind.filters.iter().filter(|field| keep(field)) {
        let Some(value) = inputs.get(&field.wire).and_then(|input| object.value(input)) else {
            continue;
        };
        values::put(
            &mut values,
            &field.name,
            match field.test {
                FilterTest::Parent
                | FilterTest::Equals(_)
                | FilterTest::Tags { rule: TagRule::All, .. } => value,
                FilterTest::Tags { rule: TagRule::Any | TagRule::NotAll, .. } => {
                    json!([value[0], "absent"])
                }
                FilterTest::Tags { rule: TagRule::NotAny, .. } => json!(["absent"]),
            },
        );
    }
    values
}

/// The families of two resources of one kind. They share one if an import must name their parent.
struct Pair<'a> {
    first: Family<'a>,
    second: Option<Family<'a>>,
}

impl<'a> Pair<'a> {
    fn new(examples: &'a Examples<'a>, kind: &Kind, case: &str, endings: [&str; 2]) -> Self {
        let [first, second] =
            endings.map(|ending| Family::new(examples, case, &format!("{case}-{ending}")));
        Self { first, second: (!kind.is_nested()).then_some(second) }
    }

    fn second(&mut self) -> &mut Family<'a> {
        self.second.as_mut().unwrap_or(&mut self.first)
    }

    fn second_members(&self) -> Vec<Object<'a>> {
        self.second.as_ref().map(Family::members).unwrap_or_default()
    }
}
