//! A delete leaves nothing, and an object neither takes nor changes a stranger's resource of its name.

use crate::meaning::sorted;
use crate::remote::Remote;
use crate::subject::{Subject, is_refused};
use crate::{Findings, attempt};

pub async fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let minimal = subject.kind.minimal.clone();
    let writes = subject.create(&minimal).await.expect("an object with a minimal spec").writes;
    let create = writes.iter().find(|call| !is_refused(call)).expect("a create");
    let mut theirs = Remote::of(subject);
    subject.remove().await;
    if theirs.try_read().await.is_some() {
        return findings.push("the object went, but its resource stayed".to_owned());
    }

    theirs.create(create).await.ok();
    let before = theirs.read().await;
    let ended = attempt(async {
        let outcome = subject.create(&subject.full()).await;
        if subject.has_resource() && Remote::of(subject).id() == theirs.id() {
            findings.push(format!("the object took a stranger's resource: {outcome}"));
        }
        subject.remove().await;
        match theirs.try_read().await {
            None => findings.push("the object's delete took a stranger's resource".to_owned()),
            Some(now) if sorted(&now) != sorted(&before) => {
                findings.push(format!("a stranger's {before} was turned into {now}"));
            }
            Some(_) => {}
        }
    });
    let ended = ended.await;
    findings.extend(ended.err());
    theirs.remove().await;
}
