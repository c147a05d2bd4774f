//! The cloud client, against HTTP servers on loopback.

#[cfg(feature = "lab")]
mod certificates;
mod client_certificates;
mod clouds_yaml;
mod decoding;
mod endpoints;
mod fake;
mod gone_projects;
mod lists;
mod lockouts;
mod logins;
mod query_keys;
mod renewals;
mod rest;
mod sdk_forms;
mod server;
mod shapes;
mod tokens;
mod transport;
mod wire;
