use orc_runtime::{CloudError, Context, Error, Json, Logins, Method, Request, Result, Search};

use super::dependencies::{FILTER_DOMAIN, FILTER_GROUP, FILTER_PROJECT, FILTER_ROLE, FILTER_USER};
use super::{types, wire};

/// Where a listed assignment says that projects inherit it, which is also a filter.
const INHERITED_TO: &str = "scope.OS-INHERIT:inherited_to";

/// The IDs that an assignment joins. Its path, like `projects/P/users/U/roles/R`, serves as its own.
struct Parts {
    role: Option<String>,
    user: Option<String>,
    group: Option<String>,
    project: Option<String>,
    domain: Option<String>,
    is_inherited: bool,
}

pub fn id_in_status(status: types::RoleAssignmentResourceStatus) -> Option<String> {
    let types::RoleAssignmentResourceStatus { role_id, user_id, group_id, project_id, domain_id, inherited } = status;
    Parts { role: role_id, user: user_id, group: group_id, project: project_id, domain: domain_id, is_inherited: inherited == Some(true) }.path()
}

pub fn lookalikes(request: &wire::Create) -> Search {
    Parts::requested(request).search()
}

pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let incomplete = || Error::terminal("an assignment needs a user or group, and a project or domain");
    let assignment = Parts::requested(request).remote().ok_or_else(incomplete)?;
    cx.api().call(Request::new(Method::PUT, &assignment.id)).await?;
    Ok(assignment)
}

/// A group's role may be what lets any user in, and an inherited one what lets them into any project.
pub fn logins(remote: &wire::Remote) -> Logins {
    Logins::of(remote.user_id.as_deref(), remote.project_id.as_deref().filter(|_| remote.inherited != Some(true)))
}

pub async fn delete(cx: &Context, remote: &wire::Remote) -> Result<()> {
    cx.api().call(Request::new(Method::DELETE, &remote.id)).await?;
    Ok(())
}

pub async fn get(cx: &Context, id: &str) -> Result<wire::Remote> {
    let listed = list(cx, &Parts::in_path(id).search()).await?;
    Ok(listed.into_iter().find(|found| found.id == id).ok_or_else(|| CloudError::not_listed(id))?)
}

pub fn import(cx: &Context, filter: &types::RoleAssignmentFilter) -> Result<Search> {
    let parts = Parts {
        role: cx.optional_id(&FILTER_ROLE, filter.role_ref.as_deref())?,
        user: cx.optional_id(&FILTER_USER, filter.user_ref.as_deref())?,
        group: cx.optional_id(&FILTER_GROUP, filter.group_ref.as_deref())?,
        project: cx.optional_id(&FILTER_PROJECT, filter.project_ref.as_deref())?,
        domain: cx.optional_id(&FILTER_DOMAIN, filter.domain_ref.as_deref())?,
        is_inherited: filter.inherited == Some(true),
    };
    Ok(parts.search())
}

/// Assignments on the system are other resources. A search finds inherited ones only if it asks for them.
pub async fn list(cx: &Context, search: &Search) -> Result<Vec<wire::Remote>> {
    let listed: Vec<Json> = cx.api().list(search).await?;
    let wants_inherited = search.is_empty() || search.text(INHERITED_TO).is_some();
    let found = listed.iter().map(Parts::listed).filter(|found| wants_inherited || !found.is_inherited);
    Ok(found.filter_map(Parts::remote).collect())
}

impl Parts {
    fn requested(request: &wire::Create) -> Self {
        let wire::Create { role_id, user_id, group_id, project_id, domain_id, inherited } = request.clone();
        Self { role: Some(role_id), user: user_id, group: group_id, project: project_id, domain: domain_id, is_inherited: inherited == Some(true) }
    }

    fn listed(assignment: &Json) -> Self {
        let id = |holder: &Json| holder["id"].as_str().map(str::to_owned);
        Self {
            role: id(&assignment["role"]),
            user: id(&assignment["user"]),
            group: id(&assignment["group"]),
            project: id(&assignment["scope"]["project"]),
            domain: id(&assignment["scope"]["domain"]),
            is_inherited: !assignment["scope"]["OS-INHERIT:inherited_to"].is_null(),
        }
    }

    fn in_path(path: &str) -> Self {
        let inherited = path.strip_prefix("OS-INHERIT/");
        let segments: Vec<_> = inherited.unwrap_or(path).split('/').collect();
        let id = |collection| segments.chunks_exact(2).find(|pair| pair[0] == collection).map(|pair| pair[1].to_owned());
        Self { role: id("roles"), user: id("users"), group: id("groups"), project: id("projects"), domain: id("domains"), is_inherited: inherited.is_some() }
    }

    fn path(&self) -> Option<String> {
        let under = |collection, id: &Option<String>| id.as_ref().map(|id| format!("{collection}/{id}"));
        let scope = under("projects", &self.project).or_else(|| under("domains", &self.domain))?;
        let actor = under("users", &self.user).or_else(|| under("groups", &self.group))?;
        let path = format!("{scope}/{actor}/{}", under("roles", &self.role)?);
        Some(if self.is_inherited { format!("OS-INHERIT/{path}/inherited_to_projects") } else { path })
    }

    fn search(&self) -> Search {
        Search::new()
            .query("role.id", &self.role)
            .query("user.id", &self.user)
            .query("group.id", &self.group)
            .query("scope.project.id", &self.project)
            .query("scope.domain.id", &self.domain)
            .query(INHERITED_TO, self.is_inherited.then_some("projects"))
    }

    fn remote(self) -> Option<wire::Remote> {
        Some(wire::Remote {
            id: self.path()?,
            role_id: self.role,
            user_id: self.user,
            group_id: self.group,
            project_id: self.project,
            domain_id: self.domain,
            inherited: self.is_inherited.then_some(true),
        })
    }
}
