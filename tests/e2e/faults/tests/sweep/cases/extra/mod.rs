//! Cases for the servers that the lab's `core` lacks. `sweep --brief` leaves them out.

mod clusters;
mod plugins;
mod stacks;
