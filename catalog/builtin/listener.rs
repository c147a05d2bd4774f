// These fields may be renamed, required or optional: loadbalancer_id, protocol_port
// The kind also works without this file.

// Keeps the certificates of TLS Secrets in Barbican, where Octavia reads them.
//
// Each is one secret there, named after the load balancer, the port and its own fingerprint. So a pass needs no memory of
// an earlier one: it stores what is missing, moves the listener, and deletes what the listener no longer has.

use std::time::Duration;

use orc_runtime::diff::Patch;
use orc_runtime::{Certificate, Change, Context, Error, Method, Request, Result, Search, Service, json};
use serde::Deserialize;

use super::types::notes::CERTIFICATE_PREFIX;
use super::{types, wire};

const BARBICAN: Service = Service { name: "key-manager", types: &["key-manager"], version: "v1" };

/// The secrets in Barbican whose names start with one listener's prefix.
struct Shelf<'a> {
    cx: &'a Context,
    prefix: String,
    stored: Vec<Stored>,
}

#[derive(Deserialize)]
struct Stored {
    #[serde(rename = "name", default)]
    label: String,
    secret_ref: String,
}

#[derive(Deserialize)]
struct Page {
    secrets: Vec<Stored>,
    next: Option<String>,
}

/// Waits for the Secrets, and notes where their certificates will be before any is stored.
pub async fn prepare(cx: &Context, spec: &types::ListenerResourceSpec, request: &wire::Create) -> Result<()> {
    if !names_secrets(spec)? {
        return Ok(());
    }
    read(cx, spec.tls_secret_ref.as_slice()).await?;
    read(cx, &spec.sni_secret_refs).await?;
    let (balancer, port) = (json!(request.loadbalancer_id), json!(request.protocol_port));
    let shelf = Shelf::open(cx, prefix(balancer.as_str().unwrap_or_default(), port)).await?;
    // A create has failed, and the load balancer has since been made again.
    if cx.notes().get(CERTIFICATE_PREFIX).is_some_and(|earlier| earlier != shelf.prefix) && !cx.is_preview() {
        delete_belongings(cx).await?;
    }
    cx.notes().set(CERTIFICATE_PREFIX, shelf.prefix);
    Ok(())
}

pub async fn create(cx: &Context, request: &wire::Create) -> Result<wire::Remote> {
    let mut request = request.clone();
    if let Some((spec, prefix)) = cx.spec::<types::ListenerResourceSpec>().zip(cx.notes().get(CERTIFICATE_PREFIX)) {
        let (default, sni) = (read(cx, spec.tls_secret_ref.as_slice()).await?, read(cx, &spec.sni_secret_refs).await?);
        let mut shelf = Shelf::open(cx, prefix).await?;
        let url = shelf.store(&default, &[]).await?.pop();
        request.default_tls_container_ref = request.default_tls_container_ref.or(url);
        request.sni_container_refs.extend(shelf.store(&sni, &[]).await?);
    }
    Ok(cx.api().create(&request).await?)
}

/// A URL that has given way to a Secret is replaced, and never cleared first: Octavia would refuse that.
pub fn before_update(cx: &Context, spec: &types::ListenerResourceSpec, _: &wire::Remote, request: &mut wire::Update) -> Result<()> {
    names_secrets(spec)?;
    if spec.tls_secret_ref.is_some() {
        cx.field("defaultTLSContainerURL").excuse();
        request.default_tls_container_ref = Patch::Keep;
    }
    if !spec.sni_secret_refs.is_empty() {
        cx.field("sniContainerURLs").excuse();
        request.sni_container_refs = Patch::Keep;
    }
    Ok(())
}

pub async fn sync_certificates(cx: &Context, spec: &types::ListenerResourceSpec, remote: &wire::Remote) -> Result<Change> {
    let (is_named, noted) = (names_secrets(spec)?, cx.notes().get(CERTIFICATE_PREFIX));
    let own = remote.loadbalancer_id().zip(remote.protocol_port).map(|(balancer, port)| prefix(&balancer, port));
    let Some(prefix) = noted.clone().or(own.filter(|_| is_named)) else {
        return Ok(Change::None);
    };
    let mut shelf = Shelf::open(cx, prefix).await?;
    if noted.is_none() && !cx.is_preview() {
        cx.notes().set(CERTIFICATE_PREFIX, shelf.prefix);
        return Err(Error::wait("Storing the certificates", Duration::ZERO));
    }

    // A Secret that is missing or broken holds up only its own field.
    let (default, sni) = (cx.field("tlsSecretRef"), cx.field("sniSecretRefs"));
    let (mut request, mut failure) = (wire::Update::default(), None);
    if default.is_ours() && spec.default_tls_container_url.is_none() {
        let actual = &remote.default_tls_container_ref;
        match shelf.wanted(spec.tls_secret_ref.as_slice(), actual.as_slice()).await {
            Ok(mut urls) => request.default_tls_container_ref = default.or_clear(urls.pop(), actual),
            Err(error) => failure = Some(error),
        }
    }
    if sni.is_ours() && spec.sni_container_urls.is_empty() {
        let actual = &remote.sni_container_refs;
        match shelf.wanted(&spec.sni_secret_refs, actual).await {
            Ok(urls) => request.sni_container_refs = sni.value(urls, actual),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    if !request.default_tls_container_ref.is_keep() || !request.sni_container_refs.is_keep() {
        cx.api().update(&remote.id, &request).await?;
        return Ok(Change::Sent);
    }
    if let Some(error) = failure {
        return Err(error);
    }
    if shelf.stored.is_empty() && !is_named {
        cx.notes().clear(CERTIFICATE_PREFIX);
    }
    // Octavia shows a new certificate at once, and is only ACTIVE again when it presents it.
    if remote.provisioning_status.as_deref() != Some("ACTIVE") {
        return Ok(Change::None);
    }
    shelf.stored.retain(|it| !it.is_used_by(remote));
    shelf.delete_unused().await
}

pub fn has_belongings(cx: &Context) -> bool {
    cx.notes().get(CERTIFICATE_PREFIX).is_some()
}

pub async fn delete_belongings(cx: &Context) -> Result<()> {
    if let Some(prefix) = cx.notes().get(CERTIFICATE_PREFIX) {
        Shelf::open(cx, prefix).await?.delete_unused().await?;
    }
    Ok(())
}

impl<'a> Shelf<'a> {
    async fn open(cx: &'a Context, prefix: String) -> Result<Self> {
        let mut stored = Vec::new();
        loop {
            let request = Request::new(Method::GET, "secrets").query("name", format!("{prefix}%"));
            let request = request.query("sort", "created").query("limit", "100").query("offset", stored.len().to_string());
            let page: Page = cx.call(&BARBICAN, request).await?.json()?;
            let is_last = page.next.is_none() || page.secrets.is_empty();
            stored.extend(page.secrets);
            if is_last {
                stored.retain(|it: &Stored| it.label.starts_with(&prefix));
                return Ok(Self { cx, prefix, stored });
            }
        }
    }

    /// What a field that has the URLs `actual` should have for these Secrets. With none, it keeps all but ours.
    async fn wanted(&mut self, secrets: &[String], actual: &[String]) -> Result<Vec<String>> {
        if secrets.is_empty() {
            return Ok(actual.iter().filter(|url| !self.stored.iter().any(|it| it.is_at(url))).cloned().collect());
        }
        self.store(&read(self.cx, secrets).await?, actual).await
    }

    /// The URL of each certificate, once. A lost reply may have left two copies, so one of `actual` comes first.
    async fn store(&mut self, certificates: &[Certificate], actual: &[String]) -> Result<Vec<String>> {
        let mut urls = Vec::new();
        for certificate in certificates {
            let label = format!("{}{}", self.prefix, certificate.fingerprint());
            let copies = || self.stored.iter().filter(|it| it.label == label);
            let in_use = actual.iter().find(|url| copies().any(|it| it.is_at(url)));
            let url = match in_use.or(copies().next().map(|it| &it.secret_ref)) {
                Some(url) => url.clone(),
                None => self.add(label, certificate).await?,
            };
            if !urls.contains(&url) {
                urls.push(url);
            }
        }
        Ok(urls)
    }

    async fn add(&mut self, label: String, certificate: &Certificate) -> Result<String> {
        let body = json!({
            "name": label,
            "secret_type": "opaque",
            "payload": certificate.pkcs12(),
            "payload_content_type": "application/octet-stream",
            "payload_content_encoding": "base64",
        });
        let reply = self.cx.call(&BARBICAN, Request::new(Method::POST, "secrets").body(body)).await;
        let secret_ref = match self.cx.is_preview() {
            true => format!("(the new secret {label})"),
            false => reply?.json::<Stored>()?.secret_ref,
        };
        self.stored.push(Stored { label, secret_ref: secret_ref.clone() });
        Ok(secret_ref)
    }

    /// Spares what any listener has, such as that of another object for the same port.
    async fn delete_unused(self) -> Result<Change> {
        if self.stored.is_empty() {
            return Ok(Change::None);
        }
        let listeners: Vec<wire::Remote> = self.cx.api().list(&Search::new()).await?;
        let mut change = Change::None;
        for unused in self.stored.iter().filter(|it| !listeners.iter().any(|listener| it.is_used_by(listener))) {
            self.cx.call(&BARBICAN, Request::new(Method::DELETE, format!("secrets/{}", last_segment(&unused.secret_ref)))).await?;
            change = Change::Sent;
        }
        Ok(change)
    }
}

impl Stored {
    /// Barbican may go by several addresses.
    fn is_at(&self, url: &str) -> bool {
        last_segment(url) == last_segment(&self.secret_ref)
    }

    fn is_used_by(&self, listener: &wire::Remote) -> bool {
        listener.default_tls_container_ref.iter().chain(&listener.sni_container_refs).any(|url| self.is_at(url))
    }
}

/// Whether the spec names any TLS Secret. It cannot give a field both that and a URL.
fn names_secrets(spec: &types::ListenerResourceSpec) -> Result<bool> {
    let (default, sni) = (spec.tls_secret_ref.is_some(), !spec.sni_secret_refs.is_empty());
    if default && spec.default_tls_container_url.is_some() {
        return Err(Error::terminal("only one of tlsSecretRef or defaultTLSContainerURL may be specified"));
    }
    if sni && !spec.sni_container_urls.is_empty() {
        return Err(Error::terminal("only one of sniSecretRefs or sniContainerURLs may be specified"));
    }
    Ok(default || sni)
}

/// The certificates of these Secrets. A change to one causes a pass.
async fn read(cx: &Context, secrets: &[String]) -> Result<Vec<Certificate>> {
    let mut certificates = Vec::new();
    for secret in secrets {
        certificates.push(cx.watch_secret(secret).await?.certificate()?);
    }
    Ok(certificates)
}

fn prefix(balancer: &str, port: impl std::fmt::Display) -> String {
    format!("orc-listener-{balancer}-{port}-")
}

fn last_segment(url: &str) -> &str {
    url.trim_end_matches('/').rsplit('/').next().unwrap_or(url)
}
