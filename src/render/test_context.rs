//! What templates see of a kind's Rust tests, as `kind.tests`. Each JSON value is Rust source.

use serde::Serialize;

use super::rust::json_macro;
use crate::naming;
use crate::stages::config::Method;
use crate::stages::derive::examples::{Call, SearchTest, UnitTests};

#[derive(Debug, Serialize)]
pub struct Tests {
    spec: String,
    remote: String,
    id: String,
    item_path: String,
    status: String,
    secrets: Option<String>,
    create: Option<TestCall>,
    job: Option<JobTest>,
    lookalikes: Option<Search>,
    additions: Vec<AdditionTest>,
    updates: Vec<UpdateTest>,
    changeable: Vec<String>,
    read: Option<TestCall>,
    delete: Option<TestCall>,
    filter: String,
    /// The import's.
    #[serde(flatten)]
    import: Search,
}

#[derive(Debug, Serialize)]
struct Search {
    decoys: Vec<String>,
    request: Option<TestCall>,
}

#[derive(Debug, Serialize)]
struct JobTest {
    poll: TestCall,
    running: String,
    done: String,
    failed: Option<String>,
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
struct UpdateTest {
    name: &'static str,
    changes: String,
    calls: Vec<TestCall>,
}

#[derive(Debug, Serialize)]
struct AdditionTest {
    name: String,
    field: String,
    call: TestCall,
}

#[derive(Debug, Serialize)]
struct TestCall {
    method: Method,
    path: String,
    query: Vec<(String, String)>,
    content_type: Option<String>,
    body: Option<String>,
}

impl From<UnitTests> for Tests {
    fn from(tests: UnitTests) -> Self {
        let updates = tests.updates.into_iter().map(|(name, changes, calls)| UpdateTest {
            name,
            changes: json_macro(&changes.into()),
            calls: calls.into_iter().map(TestCall::from).collect(),
        });
        let additions = tests.additions.into_iter().map(|(field, call)| AdditionTest {
            name: naming::snake(&field),
            field,
            call: call.into(),
        });
        let job = tests.job.map(|job| {
            let (failed, reason) = job.failed.unzip();
            JobTest {
                poll: job.poll.into(),
                running: json_macro(&job.running),
                done: json_macro(&job.done),
                failed: failed.as_ref().map(json_macro),
                reason,
            }
        });
        Self {
            spec: json_macro(&tests.spec),
            remote: json_macro(&tests.remote),
            id: tests.id,
            item_path: tests.item_path,
            status: json_macro(&tests.status),
            secrets: (!tests.secrets.is_empty()).then(|| json_macro(&tests.secrets.into())),
            create: tests.create.map(TestCall::from),
            job,
            lookalikes: tests.lookalikes.map(Search::from),
            additions: additions.collect(),
            updates: updates.collect(),
            changeable: tests.changeable,
            read: tests.read.map(TestCall::from),
            delete: tests.delete.map(TestCall::from),
            filter: json_macro(&tests.filter),
            import: tests.import.into(),
        }
    }
}

impl From<SearchTest> for Search {
    fn from(SearchTest { decoys, request }: SearchTest) -> Self {
        let decoys = decoys.into_iter().map(|decoy| json_macro(&decoy.into())).collect();
        Self { decoys, request: request.map(TestCall::from) }
    }
}

impl From<Call> for TestCall {
    fn from(Call { method, path, query, content_type, body }: Call) -> Self {
        Self { method, path, query, content_type, body: body.as_ref().map(json_macro) }
    }
}
