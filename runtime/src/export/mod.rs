//! `manager export`: manifests that adopt what a project holds.
//!
//! Each resource's status becomes a draft of its spec, and the drafts are linked by name. Then the
//! manifests are planned, and whatever the plan would change or refuse is taken out and reported.

mod draft;
mod found;
mod link;
mod manifests;
mod names;
mod notes;
mod spare;
mod survey;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

pub use self::draft::Draft;
use self::link::Linker;
use self::manifests::Linked;
use self::notes::Notes;
use self::survey::Survey;
use self::table::top;
pub use self::table::{Export, Mirror};
use crate::cloud::{Credentials, HandedOut};
use crate::cluster::{ClusterError, Key};
use crate::field_path::FieldPath;
use crate::kind::{Envelope, KindName};
use crate::object::CredentialsRef;
use crate::plan::{Action, Forecast, Manifest, Planner};
use crate::progress::{Progress, printable};
use crate::redact;

/// What to export.
pub(crate) struct Request {
    pub credentials: CredentialsRef,
    /// None stands for all that belong to a project.
    pub kinds: BTreeSet<KindName>,
}

/// The result.
pub(crate) struct Exported {
    pub yaml: String,
    pub notes: Notes,
    pub adopted: usize,
    pub imported: usize,
}

pub(crate) async fn export(
    planner: &Planner,
    request: Request,
    progress: &Progress,
) -> Result<Exported, String> {
    let (engine, mut notes) = (&*planner.engine, Notes::default());
    let is_usual = |kind: &KindName| {
        let controller = engine.controller(*kind);
        controller.is_some_and(|it| it.export.is_none_or(|export| !export.is_cloud_wide))
    };
    let are_named = !request.kinds.is_empty();
    let kinds = match are_named {
        true => request.kinds,
        false => engine.kinds().into_iter().filter(is_usual).collect(),
    };
    let credentials = log_in(planner, &request.credentials, &kinds).await?;
    let reference = CredentialsRef {
        cloud_name: credentials.cloud_name.clone(),
        ..request.credentials
    };
    let mut survey = Survey::new(engine, credentials, planner.namespace.clone());
    survey.take(&kinds, are_named, &mut notes, progress).await;
    survey.found.iter_mut().for_each(drop_secrets);
    let mut linker = Linker::new(survey, reference, &planner.stored, &mut notes).await;

    // Each round takes something out, so the rounds end.
    let linked = loop {
        let linked = linker.link(&mut notes);
        let manifests = linked.iter().map(|it| Manifest::new(it.manifest.clone()));
        let manifests = manifests.collect::<Result<Vec<_>, _>>()?;
        let plan = planner.plan(&manifests, progress).await?;
        let mut is_amended = false;
        for (linked, forecast) in linked.iter().zip(&plan.objects) {
            is_amended |= amend(&mut linker, linked, forecast, &mut notes);
        }
        if !is_amended {
            notes.lines.extend(plan.warnings);
            break Vec::from_iter(linked.into_iter().zip(plan.objects));
        }
    };
    write(&linker, &linked, notes)
}

/// Fails early if the credentials do not work.
async fn log_in(
    planner: &Planner,
    reference: &CredentialsRef,
    kinds: &BTreeSet<KindName>,
) -> Result<Credentials, String> {
    let key = Key {
        kind: KindName::SECRET,
        namespace: planner.namespace.clone(),
        name: reference.secret_name.as_str().into(),
    };
    let data = match planner.engine.cluster.secret(&key).await {
        Ok((_, data)) => data,
        Err(ClusterError::NotFound) => return Err(format!("{} has no {key}", key.namespace)),
        Err(error) => return Err(format!("cannot read {key}: {error}")),
    };
    let cloud_name = reference.cloud_name.clone();
    let mut credentials = Credentials { data, cloud_name };
    credentials.cloud_name = planner.engine.provider.cloud_name(&credentials);
    let kind = kinds
        .first()
        .ok_or("no kind here belongs to a project: name some with --kinds")?;
    let login = planner
        .engine
        .provider
        .connect_for(*kind, &credentials)
        .await;
    login.map_err(|error| format!("cannot log in with {key}: {error}"))?;
    Ok(credentials)
}

/// A status has what the API does not call secret, such as a password among a server's metadata.
/// A field is managed whole, so all of it goes.
fn drop_secrets(found: &mut found::Found) {
    let fields = found.draft.iter().filter_map(|it| it.resource.as_object());
    let has_a_secret = |(_, value): &(&String, &Value)| {
        let mut hidden = (*value).clone();
        HandedOut::default().hide_in_json(&mut hidden);
        let is_mask = value.as_str().is_some_and(redact::is_a_mask);
        let text = hidden.to_string();
        is_mask || text.contains(redact::HIDDEN) || redact::assigns_a_secret(&text)
    };
    let fields = fields
        .flatten()
        .filter(has_a_secret)
        .map(|(field, _)| field.clone());
    for field in Vec::from_iter(fields) {
        found.drop_field(&field, "it seems to hold a secret");
    }
}

/// Takes out of a draft what keeps its plan from being empty. Returns whether there was anything.
fn amend(linker: &mut Linker<'_>, linked: &Linked, forecast: &Forecast, notes: &mut Notes) -> bool {
    let index = linked.index;
    let (Some(controller), Some(draft)) =
        (linker.controller(index), &linker.survey.found[index].draft)
    else {
        return false;
    };
    let why = forecast.notes.join(". ");
    let differing = forecast.changes.iter().chain(&forecast.mismatches);
    let differing = differing.map(|it| (top(it.field), "it would not match what is there"));
    let invalid = forecast.invalid.iter().filter_map(|path| {
        let path = path.strip_prefix("spec.")?;
        Some((
            top(path.strip_prefix("resource.").unwrap_or(path)),
            why.as_str(),
        ))
    });
    let blamed = BTreeMap::from_iter(differing.chain(invalid));

    let is_optional = |field: &str| {
        FieldPath::new(field).get(&draft.resource).is_some()
            && !controller.export.is_some_and(|it| it.requires(field))
    };
    let (optional, needed): (Vec<_>, Vec<_>) =
        blamed.into_iter().partition(|(it, _)| is_optional(it));
    let mut is_amended = !optional.is_empty();
    let found = &mut linker.survey.found[index];
    optional
        .into_iter()
        .for_each(|(field, why)| found.drop_field(field, why));
    // What is required, or has a default, cannot be left out.
    let can_ignore = forecast.invalid.is_empty() && controller.envelope != Envelope::Bare;
    for (field, why) in needed.into_iter().filter(|_| can_ignore) {
        if linker
            .ignored
            .entry(index)
            .or_default()
            .insert(field.to_owned())
        {
            found
                .draft
                .iter_mut()
                .for_each(|it| it.note(format!("{field} is ignored: {why}")));
            is_amended = true;
        }
    }
    let why = match forecast.action {
        _ if is_amended => return true,
        Action::Leave | Action::Unknown | Action::Skip => return false,
        Action::Refuse => why,
        Action::Create => "its object would create another".to_owned(),
        Action::Change => {
            let calls = forecast
                .requests
                .iter()
                .map(|it| format!("{} {}", it.method, it.path));
            format!("its object would send {}", Vec::from_iter(calls).join(", "))
        }
    };
    linker.give_up(index, &why, notes);
    true
}

/// What is to be said of an object also stands above its manifest.
fn write(
    linker: &Linker<'_>,
    linked: &[(Linked, Forecast)],
    mut notes: Notes,
) -> Result<Exported, String> {
    let (mut yaml, mut adopted) = (String::new(), 0);
    let mut unshown = BTreeMap::<_, BTreeSet<_>>::new();
    for (linked, forecast) in linked {
        let found = &linker.survey.found[linked.index];
        let mut remarks = Vec::new();
        if let Some(draft) = &found.draft {
            adopted += 1;
            remarks.clone_from(&draft.notes);
            let export = linker.controller(linked.index).and_then(|it| it.export);
            let lacking = unshown
                .entry(found.kind.kind)
                .or_insert_with(|| export.iter().flat_map(Export::unshown).collect());
            lacking.retain(|path| FieldPath::new(path).get(&draft.resource).is_none());
        }
        let stand_in =
            |field| format!("{field} is not known. Its value is a stand-in, and is ignored");
        remarks.extend(linked.stand_ins.iter().map(stand_in));
        if matches!(forecast.action, Action::Unknown | Action::Refuse) {
            remarks.push(format!("Not checked: {}", forecast.notes.join(". ")));
        }
        yaml += "---\n";
        for remark in remarks {
            yaml += &format!("# {}.\n", printable(&remark));
            notes
                .lines
                .insert(format!("{}/{}: {remark}", found.kind.kind, linked.name));
        }
        let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
        let text = serde_saphyr::to_string_with_options(&linked.manifest, options);
        yaml += &text.map_err(|error| error.to_string())?;
    }
    for (kind, fields) in unshown.into_iter().filter(|(_, fields)| !fields.is_empty()) {
        let fields = Vec::from_iter(fields).join(", ");
        notes.lines.insert(format!(
            "{kind}: the manifests lack {fields}, which no status shows"
        ));
    }
    Ok(Exported {
        yaml,
        notes,
        adopted,
        imported: linked.len() - adopted,
    })
}
