//! Reads `HTTPS_PROXY`, `NO_PROXY` and their kin.
//!
//! reqwest and kube each read them too, but in different ways, and neither takes all that Go
//! programs and curl do. One setting has to mean the same for a cloud and for the API server.

use std::net::IpAddr;

use ipnet::IpNet;
use url::{Host, Url};

/// The proxies that the environment names.
#[derive(Clone)]
pub(crate) struct Proxies {
    http: Option<Setting>,
    https: Option<Setting>,
    exempt: Vec<Exemption>,
}

/// A proxy's address, or why it is none.
type Setting = Result<Url, String>;

/// One entry of `NO_PROXY`.
#[derive(Clone)]
struct Exemption {
    hosts: Hosts,
    port: Option<u16>,
}

#[derive(Clone)]
enum Hosts {
    All,
    Network(IpNet),
    /// A name and all below it.
    Domain(String),
}

impl Proxies {
    /// For clouds and downloads.
    pub(crate) fn from_env() -> Self {
        let (http, https) = (["HTTP_PROXY", "ALL_PROXY"], ["HTTPS_PROXY", "ALL_PROXY"]);
        Self::read(&http, &https, |name| std::env::var(name).ok())
    }

    /// For the API server, which is reached directly unless `HTTPS_PROXY` says otherwise.
    pub(crate) fn for_kubernetes() -> Self {
        Self::read(&[], &["HTTPS_PROXY"], |name| std::env::var(name).ok())
    }

    fn read(http: &[&str], https: &[&str], variable: impl Fn(&str) -> Option<String>) -> Self {
        let value = |name: &str| {
            let spellings = [name.to_owned(), name.to_lowercase()];
            let mut values = spellings.iter().filter_map(|name| variable(name));
            values.find(|value| !value.trim().is_empty())
        };
        let first = |names: &[&str]| {
            let mut names = names.iter();
            names.find_map(|name| Some(parse_proxy(name, &value(name)?)))
        };
        let exempt = value("NO_PROXY").unwrap_or_default();
        let entries = exempt.split(|c: char| c == ',' || c.is_whitespace());
        Self {
            http: first(http),
            https: first(https),
            exempt: entries.filter_map(Exemption::parse).collect(),
        }
    }

    /// The proxy through which to reach `target`, if any.
    pub(crate) fn to(&self, target: &Url) -> Result<Option<Url>, String> {
        let setting = match target.scheme() {
            _ if self.exempt.iter().any(|it| it.covers(target)) => &None,
            "https" => &self.https,
            _ => &self.http,
        };
        setting.clone().transpose()
    }

    /// For reqwest, which then reads no variable itself.
    pub(crate) fn rule(&self) -> reqwest::Proxy {
        let proxies = self.clone();
        reqwest::Proxy::custom(move |target| proxies.to(target).ok().flatten())
    }
}

/// Parses the value of the setting `name`. The error does not quote it, as it may hold a password.
pub(crate) fn parse_proxy(name: &str, value: &str) -> Result<Url, String> {
    let url = match value.trim() {
        whole if whole.contains("://") => Url::parse(whole),
        bare => Url::parse(&format!("http://{bare}")),
    };
    let schemes = ["http", "https", "socks5", "socks5h"];
    let usable = |url: &Url| schemes.contains(&url.scheme()) && url.has_host();
    (url.ok().filter(usable))
        .ok_or_else(|| format!("{name} is not an http://, https:// or socks5:// URL"))
}

/// The proxy's address without its user and password.
pub(crate) fn shown(proxy: &Url) -> &str {
    &proxy[url::Position::BeforeHost..url::Position::AfterPort]
}

impl Exemption {
    fn parse(entry: &str) -> Option<Self> {
        let entry = entry.to_lowercase();
        let is_address = entry.parse::<IpAddr>().is_ok();
        let split = entry.rsplit_once(':').filter(|_| !is_address);
        let (host, port) = split
            .and_then(|(host, port)| Some((host, Some(port.parse().ok()?))))
            .unwrap_or((&entry, None));
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let hosts = match address.map(IpNet::from).or_else(|_| host.parse()) {
            Ok(network) => Hosts::Network(network),
            Err(_) if host == "*" => Hosts::All,
            Err(_) => match host.trim_start_matches('*').trim_matches('.') {
                "" => return None,
                domain => Hosts::Domain(domain.to_owned()),
            },
        };
        Some(Self { hosts, port })
    }

    fn covers(&self, target: &Url) -> bool {
        let host_matches = match (&self.hosts, target.host()) {
            (Hosts::All, _) => true,
            (Hosts::Network(network), Some(Host::Ipv4(it))) => network.contains(&IpAddr::V4(it)),
            (Hosts::Network(network), Some(Host::Ipv6(it))) => network.contains(&IpAddr::V6(it)),
            (Hosts::Domain(domain), Some(Host::Domain(name))) => {
                let front = name.trim_end_matches('.').strip_suffix(domain);
                front.is_some_and(|front| front.is_empty() || front.ends_with('.'))
            }
            _ => false,
        };
        host_matches && (self.port.is_none() || self.port == target.port_or_known_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn proxy(variables: &[(&str, &str)], target: &str) -> Result<Option<String>, String> {
        let variable = |name: &str| {
            let found = variables.iter().find(|(known, _)| *known == name);
            found.map(|(_, value)| value.to_string())
        };
        let proxies = Proxies::read(&["HTTP_PROXY"], &["HTTPS_PROXY", "ALL_PROXY"], variable);
        Ok(proxies.to(&target.parse().unwrap())?.map(String::from))
    }

    #[test]
    fn no_proxy_is_read_as_people_write_it() {
        for (no_proxy, host, direct) in [
            ("*", "10.0.0.1", true),
            ("example.com", "example.com", true),
            ("example.com", "api.example.com", true),
            ("example.com", "badexample.com", false),
            (".Example.com", "api.example.com.", true),
            ("*.example.com", "api.example.com", true),
            ("example.com:443", "example.com", true),
            ("example.com:443", "example.com:5000", false),
            (",a.test, b.test c.test,", "c.test", true),
            (", .", "c.test", false),
            ("10.96.0.0/12", "10.100.0.1", true),
            ("10.96.0.0/12", "10.112.0.1", false),
            ("10.0.0.1:6443", "10.0.0.1:6443", true),
            ("0.1", "10.0.0.1", false),
            ("fd00::/8", "[fd00::1]", true),
            ("::1", "[::1]:6443", true),
            ("[::1]", "[::1]", true),
            ("[::1]:80", "[::1]:6443", false),
        ] {
            let variables = [("HTTPS_PROXY", "p:1"), ("no_proxy", no_proxy)];
            let chosen = proxy(&variables, &format!("https://{host}")).unwrap();
            assert_eq!(chosen.is_none(), direct, "{no_proxy} and {host}");
        }
    }

    #[test]
    fn the_first_variable_with_a_value_counts() {
        let variables = [
            ("HTTPS_PROXY", ""),
            ("https_proxy", "u:pw@lower:3128"),
            ("ALL_PROXY", "all"),
            ("HTTP_PROXY", "ftp://u:pw@upper"),
        ];
        let secure = proxy(&variables, "https://a.test");
        assert_eq!(secure.unwrap().unwrap(), "http://u:pw@lower:3128/");
        let error = proxy(&variables, "http://a.test").unwrap_err();
        assert!(error.starts_with("HTTP_PROXY is not") && !error.contains("pw"));
    }
}
