//! How an actuator or a hook reaches its kind's client.

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::connection::Connection;
use super::{Calls, Connect, Error};
use crate::actuator::Actuator;
use crate::cloud::{CloudError, Handover, Method, Request, Sensitive};
use crate::context::Context;
use crate::error::Result;
use crate::preview::Pretence;
use crate::rest::{Search, decode};

/// Makes calls with the client of one object, within the manager's time and rate limits.
///
/// A test's rig may have no client. It then records the five calls, and answers them.
#[must_use]
pub struct Caller<'a, C> {
    cx: &'a Context,
    client: PhantomData<fn(C)>,
}

impl Context {
    /// The object's client, which is of the type `C` that the kind's `client.rs` has.
    pub fn client<C: Connect>(&self) -> Caller<'_, C> {
        Caller {
            cx: self,
            client: PhantomData,
        }
    }
}

impl<C: Connect> Caller<'_, C> {
    /// Makes a call of one's own, as from a hook. Messages and metrics show it as `name`, one word.
    pub async fn call<T, F>(self, name: &'static str, call: impl FnOnce(Arc<C>) -> F) -> Result<T>
    where
        F: Future<Output = super::Result<T>>,
    {
        // What it does is not known. Among the steps that write, it may well be a write.
        if let Some(preview) = &self.cx.reach.preview
            && preview.pretence != Pretence::Reading
        {
            let unknown = format!("what the client's call {name} would do cannot be previewed");
            return Err(CloudError::not_sent(unknown).into());
        }
        let missing = || CloudError::not_sent(format!("{name}: this test needs `Rig::client`"));
        let connection = self.connection().await?.ok_or_else(missing)?;
        let call = call(connection.client.clone());
        Ok(connection.call(name, &[], call).await?)
    }

    /// Reads a resource.
    pub async fn get<A>(self, id: &str) -> Result<A::Remote>
    where
        A: Actuator<Remote: Serialize>,
        C: Calls<A>,
    {
        let Some(connection) = self.connection().await? else {
            return Ok(self.cx.api().get(id).await?);
        };
        let get = async {
            let found = connection.client.get(id).await?;
            found.ok_or_else(|| Error::not_found(format!("{id} does not exist")))
        };
        self.kept::<A>(&connection.call("get", &[], get).await?)
    }

    /// The resources that match `search`, whatever else the client lists.
    pub async fn list<A>(self, search: &Search) -> Result<Vec<A::Remote>>
    where
        A: Actuator<Remote: Serialize>,
        C: Calls<A>,
    {
        let listed = match self.connection().await? {
            Some(it) => it.call("list", &[], it.client.list(search)).await?,
            None => self.cx.api().list(&Search::new()).await?,
        };
        let mut found = Vec::new();
        for remote in &listed {
            let resource = json::<A>(remote)?;
            if search.matches(&resource) {
                found.push(decode(resource)?);
            }
        }
        Ok(found)
    }

    /// Creates a resource, and returns it.
    pub async fn create<A>(self, request: &A::Create) -> Result<A::Remote>
    where
        A: Actuator<Remote: Serialize>,
        C: Calls<A>,
    {
        if self.is_withheld("create", "", request)? {
            return Err(CloudError::not_sent("a create cannot be previewed").into());
        }
        let Some(connection) = self.connection().await? else {
            return Ok(self.cx.api().create(request).await?);
        };
        let (secrets, create) = (secrets_in(request), connection.client.create(request));
        self.kept::<A>(&connection.call("create", &secrets, create).await?)
    }

    /// Sends an update.
    pub async fn update<A>(self, remote: &A::Remote, request: &A::Update) -> Result<()>
    where
        A: Actuator,
        C: Calls<A>,
    {
        if self.is_withheld("update", &A::id(remote), request)? {
            return Ok(());
        }
        let Some(connection) = self.connection().await? else {
            return Ok(self.cx.api().update(&A::id(remote), request).await?);
        };
        let update = connection.client.update(remote, request);
        Ok(connection
            .call("update", &secrets_in(request), update)
            .await?)
    }

    /// Asks for a resource to be deleted.
    pub async fn delete<A>(self, remote: &A::Remote) -> Result<()>
    where
        A: Actuator,
        C: Calls<A>,
    {
        if self.is_withheld("delete", &A::id(remote), &())? {
            return Ok(());
        }
        let Some(connection) = self.connection().await? else {
            return Ok(self.cx.api().delete(&A::id(remote)).await?);
        };
        let delete = connection.client.delete(remote);
        Ok(connection.call("delete", &[], delete).await?)
    }

    /// Whether the pass only reads, and has written the call down.
    fn is_withheld(&self, call: &str, id: &str, body: &impl Serialize) -> Result<bool, CloudError> {
        let Some(preview) = &self.cx.reach.preview else {
            return Ok(false);
        };
        let (service, body) = (self.cx.collection.service, serde_json::to_value(body));
        preview.withhold(service.name, call, id, body.unwrap_or_default())?;
        Ok(true)
    }

    /// Nothing in a rig. During an update, this waits until the pass has stored what it must.
    async fn connection(&self) -> Result<Option<Arc<Connection<C>>>, CloudError> {
        let Context {
            session,
            collection,
            kind,
            ..
        } = self.cx;
        if !session.conventions().has_client {
            return Ok(None);
        }
        let handover = Handover::default();
        let mut request = Request::new(Method::GET, "");
        request.handover = Some(handover.clone());
        session.send(&collection.service, request).await?;
        let connection = handover.0.get().and_then(|it| it.clone().downcast().ok());
        connection.map(Some).ok_or_else(|| {
            let (kind, client) = (kind.kind, type_name::<C>());
            CloudError::not_sent(format!("the client of {kind} is no {client}"))
        })
    }

    /// Keeps `remote` for the check of immutable fields. It comes back as any API's reply is read,
    /// so an empty text is no text.
    fn kept<A: Actuator<Remote: Serialize>>(&self, remote: &A::Remote) -> Result<A::Remote> {
        let resource = json::<A>(remote)?;
        self.cx.last_reply.lock().clone_from(&resource);
        Ok(decode(resource)?)
    }
}

fn json<A: Actuator<Remote: Serialize>>(remote: &A::Remote) -> Result<Value, CloudError> {
    if A::id(remote).is_empty() {
        let fault = "the client has returned a resource with an empty ID";
        return Err(CloudError::unknown_outcome(fault));
    }
    serde_json::to_value(remote).map_err(|error| {
        CloudError::unknown_outcome(format!("the client's resource is unreadable: {error}"))
    })
}

fn secrets_in(request: &impl Serialize) -> Vec<Sensitive> {
    Sensitive::watch(|| serde_json::to_value(request)).1
}
