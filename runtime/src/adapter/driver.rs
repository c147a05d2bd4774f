//! What a kind can do before there is a resource in hand: find one, or create it.

use std::marker::PhantomData;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;

use super::remote::erase;
use super::{Driver, Plan, Remote, Typed, parse};
use crate::actuator::{Actuator, Spec};
use crate::context::Context;
use crate::error::Result;
use crate::field::UNKNOWN;
use crate::hooks::{Claim, Fate, Hooks};
use crate::kind::{Envelope, Kind};
use crate::object::Untyped;
use crate::rest::Search;
use crate::updating;

pub(super) fn of<A: Actuator, H: Hooks<A>>() -> Box<dyn Driver> {
    Box::<Typed<A, H, [A::Remote; 0]>>::default()
}

#[async_trait]
impl<A: Actuator, H: Hooks<A>> Driver for Typed<A, H, [A::Remote; 0]> {
    fn claim(&self, object: Untyped) -> Claim {
        // An object that cannot be read is ours, so that its status can say what is wrong.
        object
            .typed()
            .map_or(Claim::Ours, |object| H::claim(&object))
    }

    fn id_in_status(&self, resource: &Value) -> Option<String> {
        // Being constant, the test spares every other kind the compiling of a parser.
        if const { matches!(A::Kind::ENVELOPE, Envelope::NoId) } {
            A::id_in_status(Deserialize::deserialize(resource).ok()?)
        } else {
            None
        }
    }

    async fn plan(&self, cx: &Context, spec: &Value) -> Result<Box<dyn Plan>> {
        let request = create_request::<A, H>(cx, &parse("spec.resource", spec)?).await?;
        Ok(Box::<Typed<A, H, _>>::new((request, PhantomData)))
    }

    fn chosen_id(&self, cx: &Context, spec: &Value) -> Option<String> {
        let spec = parse("spec.resource", spec).ok()?;
        let body = updating::create_body::<A, H>(cx, &spec, true);
        cx.collection.id_of(&body).filter(|id| id != UNKNOWN)
    }

    fn import(&self, cx: &Context, filter: &Value) -> Result<Search> {
        H::import(cx, &parse("spec.import.filter", filter)?)
    }

    async fn get(&self, cx: &Context, id: &str) -> Result<Box<dyn Remote>> {
        H::get(cx, id).await.map(erase::<A, H>)
    }

    async fn list(&self, cx: &Context, search: &Search) -> Result<Vec<Box<dyn Remote>>> {
        let mut listed = Vec::new();
        for remote in H::list(cx, search).await? {
            listed.push(erase::<A, H>(remote));
        }
        Ok(listed)
    }

    fn cleans_up(&self, cx: &Context) -> bool {
        drop(H::clean_up(cx, Fate::Kept));
        cx.reach.lacks_clean_up.get().is_none() || A::has_belongings(cx)
    }

    async fn clean_up(&self, cx: &Context, fate: Fate) -> Result<()> {
        if fate == Fate::Gone && A::has_belongings(cx) {
            A::delete_belongings(cx).await?;
        }
        H::clean_up(cx, fate).await
    }
}

#[async_trait]
impl<A: Actuator, H: Hooks<A>> Plan for Typed<A, H, A::Create> {
    fn lookalikes(&self) -> Search {
        H::lookalikes(&self.0)
    }

    fn request(&self) -> Option<Value> {
        serde_json::to_value(&self.0).ok()
    }

    async fn send(&self, cx: &Context) -> Result<Box<dyn Remote>> {
        H::create(cx, &self.0).await.map(erase::<A, H>)
    }
}

/// The create request, as the hooks leave it.
pub(crate) async fn create_request<A: Actuator, H: Hooks<A>>(
    cx: &Context,
    spec: &Spec<A>,
) -> Result<A::Create> {
    let mut request = A::create_request(cx, spec)?;
    H::before_create(cx, spec, &mut request)?;
    A::prepare(cx, spec, &request).await?;
    let before = serde_json::to_value(&request).unwrap_or_default();
    H::prepare_create(cx, spec, &mut request).await?;
    let after = serde_json::to_value(&request).unwrap_or_default();
    cx.fields.note_prepared(A::FIXED, &before, &after);
    Ok(request)
}
