//! The cloud client, against HTTP servers on loopback.

mod clouds_yaml;
mod decoding;
mod endpoints;
mod fake;
mod lists;
mod rest;
mod server;
mod tokens;
mod transport;
