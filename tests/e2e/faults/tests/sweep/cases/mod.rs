//! Single scenarios with any kinds. Each has a [`Stage`](crate::stage::Stage) and a manager of its own.
//!
//! `stage.kube` takes kinds as `model::kind("Server")`. What a case makes as a stranger, and no
//! object's delete takes, it has to remove.

mod actions;
mod buckets;
mod certificates;
mod extra;
mod firewalls;
mod logins;
mod lookalikes;
mod moves;
mod networking;
mod omissions;
mod quotas;
mod samples;
mod servers;
mod sharing;
mod statuses;
mod support;
mod takeover;
mod values;
