//! The calls that manage one resource, each as its document describes it.

use super::{Fields, Schema};
use crate::stages::config::{Method, Role};

/// The calls of one resource, in the form `C`.
#[derive(Debug, Clone)]
pub struct Calls<C> {
    pub create: Option<C>,
    pub read: Option<C>,
    pub list: Option<C>,
    /// Every call that could be the update.
    pub updates: Vec<C>,
    pub delete: Option<C>,
    /// The read of what a create answers with, if that may be a job.
    pub job: Option<C>,
}

/// One call, with its schemas expanded.
#[derive(Debug, Clone)]
pub struct Call {
    pub method: Method,
    /// Its path, with `{id}` for the item and one spelling for each parent.
    pub path: String,
    /// The document's summary of it.
    pub summary: String,
    pub request: Request,
    /// The body of a successful reply. Of type `Any` if the document has none.
    pub reply: Schema,
    /// Whether that is the `default` reply, for want of a successful one.
    pub is_default_reply: bool,
    /// The path parameters, by the document's names.
    pub parameters: Fields,
    pub query: Fields,
    pub required_headers: Vec<String>,
    /// Whether its reply has a `Link` header.
    pub link_header: bool,
    /// The URL of a server that only this call is said to have.
    pub server: Option<String>,
}

/// What a call is sent.
#[derive(Debug, Clone)]
pub enum Request {
    Nothing,
    Json {
        media_type: String,
        body: Schema,
    },
    /// It is deep if it spells nested values as `a[b]`.
    Form {
        is_deep: bool,
        body: Schema,
    },
    /// An upload, or text.
    Other,
}

impl<C> Default for Calls<C> {
    fn default() -> Self {
        Self { create: None, read: None, list: None, updates: Vec::new(), delete: None, job: None }
    }
}

impl<C> Calls<C> {
    /// The same calls in another form.
    pub fn try_map<'a, D, E>(
        &'a self,
        mut convert: impl FnMut(&'a C) -> Result<D, E>,
    ) -> Result<Calls<D>, E> {
        let updates = self.updates.iter().map(&mut convert).collect::<Result<_, _>>()?;
        let mut optional = |call: &'a Option<C>| call.as_ref().map(&mut convert).transpose();
        Ok(Calls {
            create: optional(&self.create)?,
            read: optional(&self.read)?,
            list: optional(&self.list)?,
            updates,
            delete: optional(&self.delete)?,
            job: optional(&self.job)?,
        })
    }

    /// Every call but the job's.
    pub fn iter(&self) -> impl Iterator<Item = &C> {
        let others = [&self.list, &self.create, &self.read, &self.delete];
        others.into_iter().flatten().chain(&self.updates)
    }

    /// Every call, the job's too.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut C> {
        let others =
            [&mut self.list, &mut self.create, &mut self.read, &mut self.delete, &mut self.job];
        others.into_iter().flatten().chain(&mut self.updates)
    }

    /// The call for `role`. Of several updates, the first.
    pub fn get(&self, role: Role) -> Option<&C> {
        match role {
            Role::Create => self.create.as_ref(),
            Role::Read => self.read.as_ref(),
            Role::List => self.list.as_ref(),
            Role::Update => self.updates.first(),
            Role::Delete => self.delete.as_ref(),
        }
    }

    /// Makes `call` the only one for `role`.
    pub fn set(&mut self, role: Role, call: Option<C>) {
        match role {
            Role::Create => self.create = call,
            Role::Read => self.read = call,
            Role::List => self.list = call,
            Role::Update => self.updates = Vec::from_iter(call),
            Role::Delete => self.delete = call,
        }
    }
}

impl Call {
    /// The schema of a request that can be sent.
    pub fn body(&self) -> Option<&Schema> {
        match &self.request {
            Request::Json { body, .. } | Request::Form { body, .. } => Some(body),
            Request::Nothing | Request::Other => None,
        }
    }

    /// Whether its path picks one item.
    pub fn has_id(&self) -> bool {
        self.path.contains("{id}")
    }
}
