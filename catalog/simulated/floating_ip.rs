use orc_runtime::simulator::{Fill, Resource};

pub fn extend(resource: Resource) -> Resource {
    resource.fills("floating_ip_address", Fill::Address)
}
