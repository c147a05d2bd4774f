//! Kubernetes controllers for OpenStack resources, in the API group `openstack.k-orc.cloud`.

pub mod kinds;
