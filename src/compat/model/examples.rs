//! Samples and tests, for the view of a crate.

use std::marker::PhantomData;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Crate, Kind};
use crate::compat::View;
use crate::stages::api::Verb;
use crate::stages::config::Method;
use crate::stages::derive::examples as real;
pub use crate::stages::derive::examples::{Case, Command, Drift, ObjectRef, ResourceRef, Step};
use crate::stages::model;

type Values = Map<String, Value>;

#[derive(Debug)]
pub struct Examples<'a> {
    model: model::Crate,
    of: PhantomData<&'a Crate>,
}

// These two are only ever results, so they need no way back.

#[derive(Debug, Clone)]
pub struct UnitTests {
    pub spec: Value,
    pub remote: Value,
    pub id: String,
    pub item_path: String,
    pub status: Value,
    pub secrets: Values,
    pub create: Option<Call>,
    pub additions: Vec<(String, Call)>,
    pub updates: Vec<(&'static str, Values, Vec<Call>)>,
    pub filter: Value,
    pub decoys: Vec<Values>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Call {
    pub method: Verb,
    pub path: String,
    pub body: Option<Value>,
}

impl<'a> Examples<'a> {
    pub fn new(model: &'a Crate) -> Self {
        Self { model: model.real(), of: PhantomData }
    }

    pub fn cases(&self, kind: &'a Kind) -> Vec<Case> {
        self.real().cases(&kind.real())
    }

    pub fn drift(&'a self, kind: &'a Kind) -> Drift {
        self.real().drift(&kind.real())
    }

    pub fn sample(&'a self, kind: &'a Kind) -> Vec<Value> {
        self.real().sample(&kind.real())
    }

    pub fn sample_of_all(&'a self) -> Vec<Value> {
        self.real().sample_of_all()
    }

    pub fn unit_tests(&self, kind: &Kind) -> UnitTests {
        let tests = self.real().unit_tests(&kind.real());
        // Creates, updates and additions have no other methods.
        let call = |call: real::Call| {
            let method = match call.method {
                Method::Put => Verb::Put,
                Method::Patch => Verb::Patch,
                _ => Verb::Post,
            };
            Call { method, path: call.path, body: call.body }
        };
        let update = |(name, changes, calls): (_, _, Vec<_>)| {
            (name, changes, calls.into_iter().map(call).collect())
        };
        UnitTests {
            spec: tests.spec,
            remote: tests.remote,
            id: tests.id,
            item_path: tests.item_path,
            status: tests.status,
            secrets: tests.secrets,
            create: tests.create.map(call),
            additions: tests.additions.into_iter().map(|(field, it)| (field, call(it))).collect(),
            updates: tests.updates.into_iter().map(update).collect(),
            filter: tests.filter,
            decoys: tests.import.decoys,
        }
    }

    fn real(&self) -> real::Examples<'_> {
        real::Examples::new(&self.model)
    }
}
