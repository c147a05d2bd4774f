//! The client for the API server, and the proxy through which it goes.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube::config::{Cluster, Context, KubeConfigOptions, Kubeconfig, KubeconfigError};
use kube::{Client, Config};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use url::Url;

use crate::cloud::proxy::{self, Proxies};
use crate::cloud::tls;

/// How long a proxy has to show that it reaches the pod's own API server.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A client for the cluster of `kubeconfig`, or of the usual kubeconfig, or of the pod.
pub(super) async fn client(kubeconfig: Option<&Path>) -> Result<Client> {
    // kube takes the process's.
    tls::cryptography();
    if let Some(path) = kubeconfig {
        return Ok(from_file(Kubeconfig::read_from(path)?).await?.try_into()?);
    }
    let usual = async { from_file(Kubeconfig::read()?).await };
    let mut config = match usual.await {
        Ok(config) => config,
        Err(no_file) => {
            let neither = |no_pod| format!("in-cluster: ({no_pod}), kubeconfig: ({no_file})");
            let mut config = Config::incluster().map_err(neither)?;
            config.apply_debug_overrides();
            let proxy = proxy_from_env(&config);
            return in_cluster(config, proxy).await;
        }
    };
    config.apply_debug_overrides();
    Ok(config.try_into()?)
}

async fn from_file(file: Kubeconfig) -> Result<Config> {
    let options = KubeConfigOptions::default();
    let mut config = match Config::from_custom_kubeconfig(file.clone(), &options).await {
        Err(KubeconfigError::ParseNoProxy(_) | KubeconfigError::ParseProxyUrl(_)) => {
            without_proxy(&file)?
        }
        config => config?,
    };
    // As for kubectl, NO_PROXY has no say over the cluster's own proxy.
    let own = current(&file).and_then(|(_, cluster)| cluster.proxy_url.as_deref());
    let proxy = match own.filter(|url| !url.is_empty()) {
        Some(url) => Some(proxy::parse_proxy("the kubeconfig's proxy-url", url)?),
        None => proxy_from_env(&config)?,
    };
    config.proxy_url = proxy.map(|url| url.as_str().parse()).transpose()?;
    Ok(config)
}

/// A pod often gets `HTTPS_PROXY` for the world outside, from a proxy that cannot reach the cluster's
/// own addresses. So the proxy is used only if it works.
async fn in_cluster(direct: Config, proxy: Result<Option<Url>>) -> Result<Client> {
    let proxied = async {
        let Some(proxy) = proxy? else { return Ok(None) };
        let mut config = direct.clone();
        config.proxy_url = Some(proxy.as_str().parse()?);
        let client = Client::try_from(config)?;
        match tokio::time::timeout(PROBE_TIMEOUT, client.apiserver_version()).await? {
            Ok(_) => Result::Ok(Some(client)),
            Err(error) => Err(error.into()),
        }
    };
    match proxied.await {
        Ok(Some(client)) => return Ok(client),
        Ok(None) => {}
        Err(error) => tracing::warn!(
            %error,
            "the API server does not answer through HTTPS_PROXY, so it is called directly; \
             add {} to NO_PROXY",
            direct.cluster_url.host().unwrap_or_default()
        ),
    }
    Ok(direct.try_into()?)
}

fn proxy_from_env(config: &Config) -> Result<Option<Url>> {
    let server = config.cluster_url.to_string().parse()?;
    Ok(Proxies::for_kubernetes().to(&server)?)
}

fn current(file: &Kubeconfig) -> Option<(&Context, &Cluster)> {
    let name = file.current_context.as_ref()?;
    let context = file.contexts.iter().find(|it| it.name == *name)?;
    let context = context.context.as_ref()?;
    let cluster = file.clusters.iter().find(|it| it.name == context.cluster)?;
    Some((context, cluster.cluster.as_ref()?))
}

/// What kube makes of `file`. It cannot be kept from reading `NO_PROXY`, and gives up on one that
/// has a space or a spare comma.
fn without_proxy(file: &Kubeconfig) -> Result<Config> {
    let (context, cluster) = current(file).ok_or("the kubeconfig has no current cluster")?;
    let mut config = Config::new(cluster.server.as_deref().unwrap_or_default().parse()?);
    if let Some(namespace) = &context.namespace {
        config.default_namespace = namespace.clone();
    }
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify.unwrap_or(false);
    config.disable_compression = cluster.disable_compression.unwrap_or(false);
    config.tls_server_name = cluster.tls_server_name.clone();

    let (inline, path) = (
        &cluster.certificate_authority_data,
        &cluster.certificate_authority,
    );
    let pem = match (inline.as_deref().filter(|it| !it.is_empty()), path) {
        (Some(inline), _) => Some(BASE64_STANDARD.decode(inline.trim())?),
        (None, Some(path)) => Some(std::fs::read(path)?),
        (None, None) => None,
    };
    config.root_cert = pem.map(|pem| {
        let certificates = CertificateDer::pem_slice_iter(&pem).flatten();
        certificates.map(|der| der.to_vec()).collect()
    });

    let mut users = file.auth_infos.iter();
    let user = users.find(|it| Some(&it.name) == context.user.as_ref());
    config.auth_info = user.and_then(|it| it.auth_info.clone()).unwrap_or_default();
    if let Some(exec) = &mut config.auth_info.exec
        && exec.provide_cluster_info
    {
        exec.cluster = Some(cluster.try_into()?);
    }
    Ok(config)
}

#[cfg(test)]
mod tests;
