//! What a kind can do with a resource that was just read.

use std::marker::PhantomData;

use async_trait::async_trait;
use serde_json::Value;

use super::{Call, Remote, Typed, parse};
use crate::actuator::{Actuator, Availability, Logins};
use crate::cloud::Sensitive;
use crate::cluster::SecretData;
use crate::context::Context;
use crate::error::Result;
use crate::export::Draft;
use crate::hooks::Hooks;
use crate::rest::Change;
use crate::{status_resource, updating};

pub(super) fn erase<A: Actuator, H: Hooks<A>>(remote: A::Remote) -> Box<dyn Remote> {
    Box::<Typed<A, H, _>>::new((remote, PhantomData))
}

#[async_trait]
impl<A: Actuator, H: Hooks<A>> Remote for Typed<A, H, A::Remote> {
    fn id(&self) -> String {
        A::id(&self.0)
    }

    fn availability(&self) -> Availability {
        H::availability(&self.0, A::availability(&self.0))
    }

    fn status(&self) -> Result<Value> {
        status_resource::of::<A>(self.0.clone())
    }

    fn secrets(&self) -> SecretData {
        secret_data(A::secrets(&self.0))
    }

    fn observe<'a>(&'a self, cx: &'a Context) -> Call<'a> {
        Box::pin(cx.aside(H::observe(cx, &self.0)))
    }

    fn export<'a>(&'a self, cx: &'a Context, draft: &'a mut Draft) -> Call<'a> {
        Box::pin(H::export(cx, &self.0, draft))
    }

    fn is_complete(&self, spec: &Value) -> bool {
        parse("spec.resource", spec).is_ok_and(|spec| H::is_complete(&spec, &self.0))
    }

    fn check_fixed(&self, cx: &Context, spec: &Value) {
        if let Ok(spec) = parse("spec.resource", spec) {
            updating::check_fixed::<A, H>(cx, &spec);
        }
    }

    async fn update(&self, cx: &Context, spec: &Value) -> Vec<Result<Change>> {
        match parse("spec.resource", spec) {
            Ok(spec) => updating::all::<A, H>(cx, &spec, &self.0).await,
            Err(error) => vec![Err(error)],
        }
    }

    async fn update_fields(&self, cx: &Context, spec: &Value) -> Result<Change> {
        updating::fields::<A, H>(cx, &parse("spec.resource", spec)?, &self.0).await
    }

    fn pins_referrers(&self, cx: &Context, spec: &Value) -> bool {
        parse("spec.resource", spec).is_ok_and(|spec| H::pins_referrers(cx, &spec, &self.0))
    }

    async fn unpin_referrers(&self, cx: &Context, spec: &Value) -> Result<()> {
        H::unpin_referrers(cx, &parse("spec.resource", spec)?, &self.0).await
    }

    fn logins(&self) -> Option<Logins> {
        H::logins(&self.0)
    }

    fn before_delete<'a>(&'a self, cx: &'a Context) -> Call<'a> {
        Box::pin(H::before_delete(cx, &self.0))
    }

    async fn children(&self, cx: &Context, spec: &Value) -> Result<Vec<String>> {
        // A spec that cannot be read must not keep its object from going.
        match parse("spec.resource", spec) {
            Ok(spec) => H::children(cx, &spec, &self.0).await,
            Err(_) => Ok(Vec::new()),
        }
    }

    fn delete<'a>(&'a self, cx: &'a Context) -> Call<'a> {
        Box::pin(H::delete(cx, &self.0))
    }
}

fn secret_data(secrets: Vec<(&'static str, Option<Sensitive>)>) -> SecretData {
    secrets
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?.expose().into())))
        .collect()
}
