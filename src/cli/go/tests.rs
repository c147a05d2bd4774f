use clap::Parser;

use super::*;
use crate::cli::args::Command;

/// What a Go command line stands for: `Kind`, `client path` for a resource that is only described,
/// `custom client path`, or the refusal.
fn meaning(constructor: &str, package: &str, names: &str) -> String {
    let (kind, type_name) = names.split_once(' ').unwrap_or((names, ""));
    let mut line = format!(
        "orc-scaffold -kind={kind} -gophercloud-client={constructor} \
         -gophercloud-module=github.com/gophercloud/gophercloud/v2/openstack/{package}"
    );
    if !type_name.is_empty() {
        line += &format!(" -gophercloud-type={type_name}");
    }
    let cli = Cli::parse_from(translate(line.split(' ').map(Into::into)));
    let Command::Scaffold(mut args) = cli.command else { panic!("{line}") };
    if let Err(problem) = name_client(&mut args).and_then(|()| name_resource(&mut args)) {
        return problem.message;
    }
    let (client, resource) = (args.client.unwrap(), args.resource.unwrap());
    match Catalog::builtin().service(&client).and_then(|service| service.entry(&resource)) {
        _ if args.custom => format!("custom {client} {resource}"),
        Some(entry) => entry.kind.clone(),
        None => format!("{client} {resource}"),
    }
}

#[track_caller]
fn check(constructor: &str, root: &str, cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(package, names, expected)| {
        let found = meaning(constructor, &format!("{root}/{package}"), names);
        (found != *expected).then(|| format!("{package} {names}: {found}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_package_leads_to_the_catalogs_kind_under_any_name() {
    check(
        "NewComputeV2",
        "compute/v2",
        &[("flavors", "FlavorAccess", "FlavorAccess"), ("quotasets", "QuotaSet", "ComputeQuota")],
    );
    check(
        "NewLoadBalancerV2",
        "loadbalancer/v2",
        &[
            ("loadbalancers", "Balancer", "LoadBalancer"),
            ("monitors", "Monitor", "HealthMonitor"),
            ("flavors", "Size", "LoadBalancerFlavor"),
            ("flavors", "Flavor", "LoadBalancerFlavor"),
            ("flavorprofiles", "Profile", "LoadBalancerFlavorProfile"),
            ("pools", "Farm", "Pool"),
            ("pools", "Member", "Member"),
            ("pools", "PoolMember", "Member"),
            ("pools", "Backend Member", "Member"),
            ("l7policies", "L7Policy", "L7Policy"),
            ("l7policies", "L7Rule Rule", "L7Rule"),
        ],
    );
    check("", "networking/v2", &[("ports", "Plug", "Port")]);
    check(
        "NewNetworkV2",
        "networking/v2/extensions",
        &[
            ("security/groups", "SecurityGroup SecGroup", "SecurityGroup"),
            ("security/rules", "X SecGroupRule", "SecurityGroupRule"),
            ("security/addressgroups", "X", "AddressGroup"),
            ("fwaas_v2/rules", "FirewallRule Rule", "FirewallRule"),
            ("fwaas_v2/rules", "Rule", "FirewallRule"),
            ("fwaas_v2/policies", "FirewallPolicy", "FirewallPolicy"),
            ("fwaas_v2/groups", "FirewallGroup", "FirewallGroup"),
            ("bgp/speakers", "BGPSpeaker", "BGPSpeaker"),
            ("bgpvpns", "BGPVPN", "BGPVPN"),
            ("bgpvpns", "X RouterAssociation", "BGPVPNRouterAssociation"),
            ("layer3/floatingips", "X", "FloatingIP"),
            ("layer3/portforwarding", "X PortForwarding", "PortForwarding"),
            ("layer3/routers", "X", "Router"),
            ("layer3/routers", "RouterInterface InterfaceInfo", "RouterInterface"),
            ("layer3/addressscopes", "X", "AddressScope"),
            ("qos/policies", "Policy", "QoSPolicy"),
            ("qos/rules", "X DSCPMarkingRule", "QoSDSCPMarkingRule"),
            ("rbacpolicies", "X", "RBACPolicy"),
            ("segments", "Segment", "NetworkSegment"),
            ("subnetpools", "X", "SubnetPool"),
            ("trunks", "X", "Trunk"),
            ("vpnaas/services", "X Service", "VPNService"),
            ("vpnaas/endpointgroups", "EndpointGroup", "VPNEndpointGroup"),
            ("vpnaas/ikepolicies", "X Policy", "IKEPolicy"),
            ("vpnaas/siteconnections", "X Connection", "IPsecSiteConnection"),
        ],
    );
    check(
        "openstack.NewIdentityV3",
        "identity/v3",
        &[
            ("projects", "Tenant", "Project"),
            ("users", "User", "User"),
            ("applicationcredentials", "X", "ApplicationCredential"),
            ("ec2credentials", "X Credential", "EC2Credential"),
            ("federation", "Mapping", "FederationMapping"),
            ("registeredlimits", "X", "RegisteredLimit"),
            ("roles", "X", "Role"),
            ("roles", "RoleAssignment", "RoleAssignment"),
            ("trusts", "X", "Trust"),
        ],
    );
    check(
        "NewComputeV2",
        "compute/v2",
        &[
            ("servergroups", "X", "ServerGroup"),
            ("keypairs", "X KeyPair", "KeyPair"),
            ("aggregates", "X", "HostAggregate"),
        ],
    );
    check(
        "NewBlockStorageV3",
        "blockstorage/v3",
        &[
            ("volumetypes", "X VolumeType", "VolumeType"),
            ("snapshots", "X", "VolumeSnapshot"),
            ("transfers", "X", "VolumeTransfer"),
            ("qos", "X QoS", "VolumeQoS"),
        ],
    );
    check("NewImageV2", "image/v2", &[("members", "X", "ImageMember")]);
    check("NewImageServiceV2", "imageservice/v2", &[("images", "X", "Image")]);
    check("NewDNSV2", "dns/v2", &[("recordsets", "X RecordSet", "DNSRecordSet")]);
    check("NewPlacementV1", "placement/v1", &[("resourceproviders", "X", "ResourceProvider")]);
    check(
        "NewContainerInfraV1",
        "containerinfra/v1",
        &[("clustertemplates", "X", "ClusterTemplate"), ("nodegroups", "X", "NodeGroup")],
    );
    check(
        "NewSharedFileSystemV2",
        "sharedfilesystems/v2",
        &[
            ("sharenetworks", "X", "ShareNetwork"),
            ("sharetypes", "X", "ShareType"),
            ("snapshots", "Snapshot", "ShareSnapshot"),
        ],
    );
}

#[test]
fn a_package_whose_path_only_ends_alike_is_a_custom_kind() {
    check(
        "NewNetworkV2",
        "networking/v2/extensions",
        &[
            ("taas/tapmirrors", "TapMirror", "custom network taas/tap_mirrors"),
            ("acme_v2/ports", "AcmePort", "custom network acme/ports"),
            ("acme/flowrules", "FlowRule", "custom network acme/flow_rules"),
            ("policies", "Policy", "custom network policies"),
        ],
    );
    check(
        "NewBareMetalV1",
        "baremetal/v1",
        &[
            ("ports", "Port", "custom baremetal ports"),
            ("portgroups", "PortGroup", "custom baremetal portgroups"),
        ],
    );
    check(
        "NewContainerV1",
        "container/v1",
        &[("capsules", "Capsule", "custom application-container capsules")],
    );
    check("NewDBV1", "db/v1", &[("instances", "Instance", "custom database instances")]);
    check("NewKeyManagerV1", "keymanager/v1", &[("orders", "Order", "custom key-manager orders")]);
    check("NewOrchestrationV1", "orchestration/v1", &[("stacks", "Stack RetrievedStack", "Stack")]);
    check("NewAcmeStoreV3", "acmestore/v3", &[("bins", "Bin", "custom acme-store v3/bins")]);
}

#[test]
fn names_that_disagree_are_refused() {
    check(
        "NewNetworkV2",
        "networking/v2",
        &[
            ("ports", "Router", "it is not clear which resource of `ports` is `Router`"),
            (
                "extensions/fwaas_v2/rules",
                "SecurityGroupRule",
                "SecurityGroupRule is `/v2.0/security-group-rules`, but the module is for `/v2.0/fwaas/firewall_rules`",
            ),
            (
                "extensions/qos/rules",
                "Limit",
                "it is not clear which resource of `rules` is `Limit`",
            ),
            ("", "Network", "this module is a whole service"),
        ],
    );
    check(
        "NewBlockStorageV3",
        "blockstorage/v3",
        &[(
            "volumetypes",
            "X EncryptionType",
            "it is not clear which resource of `volumetypes` is `EncryptionType`",
        )],
    );
    // ORC takes the kind for the type, unless it is given another.
    for (constructor, root, package, kind) in [
        ("NewNetworkV2", "networking/v2/extensions", "trunks", "Subport"),
        ("NewIdentityV3", "identity/v3", "applicationcredentials", "AccessRule"),
        ("NewBlockStorageV3", "blockstorage/v3", "volumetypes", "VolumeTypeEncryption"),
        ("NewBlockStorageV3", "blockstorage/v3", "volumetypes", "VolumeEncryption"),
        ("NewSharedFileSystemV2", "sharedfilesystems/v2", "shares", "ShareAccessRight"),
    ] {
        let refusal = format!("it is not clear which resource of `{package}` is `{kind}`");
        check(constructor, root, &[(package, kind, &refusal)]);
    }
    check(
        "NewComputeV2",
        "networking/v2",
        &[("ports", "Port", "the client is for `compute`, and the module for `network`")],
    );
}
