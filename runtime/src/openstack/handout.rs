//! Writes a Secret with which someone else reaches a cloud as the manager does.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::clouds_yaml::CA_KEY;
use super::config::Config;
use super::entry::CLOUDS_KEY;
use crate::cloud::provider::Trust;

/// The keys of that Secret. Its one cloud is called `openstack`, and has `login` under `auth`.
///
/// `project` is the one that `config` leads to, and `default_ca` the manager's.
pub(super) fn secret(
    config: &Config,
    project: Option<&str>,
    default_ca: Option<&[u8]>,
    login: &[(&str, &str)],
) -> BTreeMap<String, String> {
    let mut cloud = json!({
        "auth": Value::from_iter(login.iter().copied()),
        "identity_api_version": 3,
        "interface": config.interface,
    });
    cloud["auth"]["auth_url"] = config.auth_url.as_str().into();
    if cloud["auth"]["application_credential_secret"].is_string() {
        cloud["auth_type"] = "v3applicationcredential".into();
    }
    if let Some(region) = &config.region {
        cloud["region_name"] = region.as_str().into();
    }
    for (service, route) in &config.routes {
        let for_any_project = |url: &String| match project {
            Some(id) => url.replace(id, "%(project_id)s"),
            None => url.clone(),
        };
        for (setting, value) in [
            (
                "endpoint_override",
                route.endpoint.as_ref().map(for_any_project),
            ),
            ("interface", route.interface.clone()),
            ("region_name", route.region.clone()),
        ] {
            if let Some(value) = value {
                cloud[format!("{}_{setting}", service.replace('-', "_"))] = value.into();
            }
        }
    }
    let ca = match &config.trust {
        Trust::Only(pem) => Some(pem.as_slice()),
        Trust::Default => default_ca,
        Trust::Anyone => {
            cloud["verify"] = false.into();
            None
        }
    };
    let file = json!({"clouds": {"openstack": cloud}});
    // JSON is YAML too.
    let file = serde_saphyr::to_string(&file).unwrap_or_else(|_| file.to_string());
    let ca = ca.map(|pem| (CA_KEY.to_owned(), String::from_utf8_lossy(pem).into_owned()));
    ca.into_iter()
        .chain([(CLOUDS_KEY.to_owned(), file)])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::clouds_yaml;
    use super::super::config::{ApplicationCredential, Auth};
    use super::*;
    use crate::cloud::{Credentials, Sensitive};

    const LOGIN: &[(&str, &str)] = &[
        ("application_credential_id", "0123e4"),
        ("application_credential_secret", "-a: b"),
    ];

    fn read(data: BTreeMap<String, String>, cloud: &str) -> Config {
        let data = data.into_iter().map(|(key, text)| (key, text.into()));
        let (data, cloud_name) = (data.collect(), cloud.to_owned());
        clouds_yaml::read(&Credentials { data, cloud_name }).unwrap()
    }

    fn admins(more: &str, ca: &str) -> Config {
        let file = format!(
            "clouds: {{it: {{auth: {{auth_url: 'https://id.example', username: admin, \
             password: hunter2, project_id: abc}}, {more}}}}}"
        );
        let data = [
            (CLOUDS_KEY.to_owned(), file),
            (CA_KEY.to_owned(), ca.into()),
        ];
        read(data.into(), "it")
    }

    #[test]
    fn it_keeps_the_way_to_the_cloud_and_nothing_of_the_login() {
        let ours = admins(
            "region_name: West, interface: internal, \
             block_storage_endpoint_override: 'https://disks.example/v3/abc'",
            "PEM",
        );
        let written = secret(&ours, Some("abc"), Some(b"other"), LOGIN);
        assert!(!written[CLOUDS_KEY].contains("hunter2"));
        let theirs = read(written, "openstack");
        let id = "0123e4".to_owned();
        let mut expected = Config {
            source: theirs.source,
            auth: Auth::ApplicationCredential {
                credential: ApplicationCredential::Id { id },
                secret: Sensitive::new("-a: b"),
            },
            ..ours
        };
        expected.routes.get_mut("block-storage").unwrap().endpoint =
            Some("https://disks.example/v3/%(project_id)s".to_owned());
        assert_eq!(theirs, expected);
    }

    #[test]
    fn it_trusts_what_the_manager_does() {
        let trust = |more, ca| read(secret(&admins(more, ""), None, ca, LOGIN), "openstack").trust;
        assert_eq!(trust("", None), Trust::Default);
        assert_eq!(trust("", Some(b"PEM")), Trust::Only(b"PEM".into()));
        assert_eq!(trust("verify: false", Some(b"PEM")), Trust::Anyone);
    }
}
