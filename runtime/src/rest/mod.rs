//! Create, read, list, update and delete, for any REST collection.
//!
//! A [`Collection`] holds the [`Operations`] that an API has for one sort of resource, and an [`Api`]
//! calls them through a [`Session`](crate::Session). The work is done on JSON values, so it is
//! compiled once: only the conversions at the two ends are generic.

mod action;
mod api;
mod body;
mod change_list;
mod children;
mod collection;
pub(crate) mod form;
mod habits;
mod items;
mod job;
mod json;
pub(crate) mod kubernetes;
mod lenient;
mod listings;
mod microversions;
mod mismatch;
pub(crate) mod operation;
pub(crate) mod paging;
mod path;
mod pattern;
pub(crate) mod place;
mod search;
mod shorthand;

pub(crate) use self::action::Standing;
pub use self::action::{Action, ActionCall};
pub use self::api::{Api, Change};
pub(crate) use self::api::{FromSpec, LastReply};
pub use self::change_list::ChangeList;
pub use self::children::Children;
pub use self::collection::{Collection, UpdateFormat, Verb};
pub use self::items::{ItemCall, Items};
pub use self::job::Job;
pub(crate) use self::job::Progress;
pub(crate) use self::lenient::decode;
pub(crate) use self::listings::Listings;
pub(crate) use self::microversions::Floor;
#[cfg(feature = "openstack")]
pub(crate) use self::microversions::Microversion;
pub use self::operation::{Operation, Operations};
pub use self::paging::Paging;
pub(crate) use self::pattern::{Pattern, fits};
pub use self::search::{Search, TagMatch};
