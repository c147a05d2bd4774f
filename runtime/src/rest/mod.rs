//! Create, read, list, update and delete, for any REST collection.
//!
//! A [`Collection`] describes how an API lays out one sort of resource, and an [`Api`] calls it
//! through a [`Session`](crate::Session). The work is done on JSON values, so it is compiled once:
//! only the conversions at the two ends are generic.

mod api;
mod body;
mod collection;
mod items;
mod kubernetes;
mod lenient;
mod paging;
mod path;
mod search;

pub use self::api::{Api, Change};
#[cfg(any(test, feature = "testing"))]
pub(crate) use self::body::wrap;
pub use self::collection::{Collection, UpdateFormat, Verb};
pub use self::items::{ItemCall, Items};
pub(crate) use self::lenient::decode;
pub use self::paging::Paging;
pub use self::search::{Search, TagMatch};
