//! Tells whether an ID means the same resource to two logins.

use std::fmt;

use super::Pass;
use super::status::Status;
use crate::additions::Login;
use crate::cloud::Scope;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::field_path::FieldPath;

/// The hexadecimal digits of a UUID.
const UUID_DIGITS: usize = 32;

/// Where a resource lives, or where a session looks.
pub(super) struct Place {
    scope: Scope,
    /// Unknown in a status of release 0.1.
    cloud: Option<String>,
    user: Option<String>,
    /// Whether each user has resources of their own.
    is_personal: bool,
}

impl Place {
    pub fn here(cx: &Context) -> Self {
        let Login { cloud, user } = login(cx);
        Self {
            scope: cx.session.scope(),
            cloud: Some(cloud),
            user,
            is_personal: cx.collection.user_in_status.is_some(),
        }
    }

    /// Where `status` has its resource or its pending create, if it says.
    pub fn of(cx: &Context, status: &Status) -> Option<Self> {
        let (cloud, user) = status
            .added
            .login
            .clone()
            .map(|it| (it.cloud, it.user))
            .unzip();
        let field = cx.collection.user_in_status;
        let shown = || {
            FieldPath::new(field?)
                .get(status.core.resource.as_ref()?)?
                .as_str()
        };
        Some(Self {
            scope: status.core.scope.clone()?,
            cloud,
            user: user.flatten().or_else(|| shown().map(str::to_owned)),
            is_personal: field.is_some(),
        })
    }

    /// Whether all that one can see, the other can. A project's ID is unique, so it stands for its
    /// cloud whatever address that has, and so does a user's.
    fn sees_as(&self, other: &Self) -> bool {
        let is_same_cloud = self.scope.project.is_some()
            || agree(&self.cloud, &other.cloud)
            || (self.user.is_some() && self.user == other.user);
        is_same_cloud && self.scope.project == other.scope.project && self.is_near(other)
    }

    /// Whether a name or a number that is not a project's own means the same to both.
    fn shares_names_with(&self, other: &Self) -> bool {
        let is_same_cloud = match (&self.cloud, &other.cloud) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.scope.project == other.scope.project,
        };
        is_same_cloud && self.is_near(other)
    }

    fn is_near(&self, other: &Self) -> bool {
        // An API with no projects may well give each user their own names.
        let is_personal = self.is_personal || self.scope.endpoint.is_some();
        self.scope.endpoint == other.scope.endpoint
            && agree(&self.scope.region, &other.scope.region)
            && (!is_personal || agree(&self.user, &other.user))
    }
}

pub(super) fn login(cx: &Context) -> Login {
    Login {
        cloud: cx.session.key().to_owned(),
        user: cx.session.user().map(str::to_owned),
    }
}

/// Fails if not finding the resource would prove nothing, because we now look elsewhere.
pub(super) fn check_view(pass: Pass<'_>, cx: &Context, status: &Status) -> Result<()> {
    let here = Place::here(cx);
    match Place::of(cx, status).filter(|there| !there.sees_as(&here)) {
        None => Ok(()),
        Some(there) => Err(Error::transient(format!(
            "cannot tell whether the {} resource exists: it is in {there}, but the credentials are \
             for {here}",
            pass.cloud(),
        ))),
    }
}

/// Fails if the ID in `status` could lead these credentials to someone else's resource.
pub(super) fn check_id(pass: Pass<'_>, cx: &Context, status: &Status) -> Result<()> {
    let (Some(id), Some(there)) = (&status.core.id, Place::of(cx, status)) else {
        return Ok(());
    };
    let here = Place::here(cx);
    if is_unique(cx, id) || (there.sees_as(&here) && there.shares_names_with(&here)) {
        return Ok(());
    }
    Err(Error::transient(format!(
        "cannot tell whether the {} resource {id} is this object's: it is in {there}, but the \
         credentials are for {here}. Put the credentials back, or remove status.scope if the resource \
         has moved with them",
        pass.cloud(),
    )))
}

/// Whether the resource `id` of another object, with the status `theirs`, is the one `here`.
pub(super) fn is_same_resource(cx: &Context, id: &str, here: &Place, theirs: &Status) -> bool {
    if theirs.core.parent_ids != cx.parents {
        return false;
    }
    let Some(there) = Place::of(cx, theirs).filter(|_| !is_unique(cx, id)) else {
        return true;
    };
    // Without a parent in its path, a singleton is the project's.
    let is_singleton = cx.collection.calls().singleton().is_some();
    let is_a_projects =
        cx.collection.project_field.is_some() || (is_singleton && cx.parents.is_empty());
    // One cloud may have two addresses, and taking another object's resource is the worse mistake.
    there.sees_as(here) || (there.shares_names_with(here) && !is_a_projects)
}

/// Whether the server has given the resource or a parent an ID that nothing else has anywhere.
fn is_unique(cx: &Context, id: &str) -> bool {
    let has_uuid = |text: &str| {
        let mut runs = text.split(|letter: char| !letter.is_ascii_hexdigit() && letter != '-');
        runs.any(|run| run.bytes().filter(u8::is_ascii_hexdigit).count() >= UUID_DIGITS)
    };
    let mut ids = cx.parents.values().map(String::as_str).chain([id]);
    ids.any(|id| has_uuid(id) && id != cx.name() && !cx.fields.has_text(id))
}

/// Whether nothing that is known of both differs.
fn agree(ours: &Option<String>, theirs: &Option<String>) -> bool {
    ours.as_ref()
        .zip(theirs.as_ref())
        .is_none_or(|(ours, theirs)| ours == theirs)
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Scope {
            project,
            region,
            endpoint,
        } = &self.scope;
        match (endpoint, project) {
            (Some(endpoint), _) => f.write_str(endpoint)?,
            (None, Some(project)) => write!(f, "project {project}")?,
            (None, None) => f.write_str("no project")?,
        }
        if let Some(region) = region {
            write!(f, " of region {region}")?;
        }
        if let Some(cloud) = self.cloud.as_ref().filter(|_| endpoint.is_none()) {
            write!(f, " at {cloud}")?;
        }
        match self
            .user
            .as_ref()
            .filter(|_| self.is_personal || endpoint.is_some())
        {
            Some(user) => write!(f, " (user {user})"),
            None => Ok(()),
        }
    }
}
