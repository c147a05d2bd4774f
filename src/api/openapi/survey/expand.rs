//! Expands the schemas of one call.

use serde_json::Value;

use super::super::document::entries;
use super::super::endpoint::Endpoint;
use super::super::resource;
use super::super::schema::Expander;
use crate::problem::Problem;
use crate::stages::api::{Call, Fields, Request, Schema, Type};
use crate::stages::config::Method;

/// `endpoint` in full. Only with `needs_reply` is its reply expanded.
pub fn call<'d>(
    endpoint: Endpoint<'d>,
    path: &str,
    needs_reply: bool,
    expander: &mut Expander<'d>,
) -> Result<Call, Problem> {
    let (usual, default) = (endpoint.reply()?, endpoint.default_reply()?);
    let mut reply = match usual.or(default).filter(|_| needs_reply) {
        Some(content) => expander.reply(content.schema)?,
        None => Schema::default(),
    };
    if usual.is_none() && is_error(&reply) {
        reply = Schema::default();
    }
    let sends = !matches!(endpoint.method, Method::Get | Method::Delete);
    Ok(Call {
        method: endpoint.method,
        path: path.to_owned(),
        summary: endpoint.text("summary").to_owned(),
        request: if sends { request(endpoint, expander)? } else { Request::Nothing },
        is_default_reply: usual.is_none() && reply.ty != Type::Any,
        reply,
        parameters: fields(endpoint.parameters("path")?, expander)?,
        query: resource::parameters(endpoint, expander)?,
        required_headers: resource::required("header", [endpoint].into_iter())?,
        link_header: endpoint.has_header("link")?,
        server: endpoint.own_server().map(str::to_owned),
    })
}

fn request<'d>(endpoint: Endpoint<'d>, expander: &mut Expander<'d>) -> Result<Request, Problem> {
    if let Some(content) = endpoint.request()? {
        let (body, _) = expander.request(content.schema)?;
        return Ok(Request::Json { media_type: content.media_type.to_owned(), body });
    }
    if let Some(form) = endpoint.form()? {
        let is_deep = entries(&form["encoding"]).any(|(_, it)| it["style"] == "deepObject");
        return Ok(Request::Form { is_deep, body: expander.request(&form["schema"])?.0 });
    }
    let form = fields(endpoint.form_parameters()?, expander)?;
    Ok(match endpoint.takes_body()? {
        false => Request::Nothing,
        true if form.is_empty() => Request::Other,
        true => Request::Form { is_deep: false, body: Type::Object(form).into() },
    })
}

fn fields<'d>(
    parameters: impl IntoIterator<Item = (&'d str, &'d Value)>,
    expander: &mut Expander<'d>,
) -> Result<Fields, Problem> {
    parameters
        .into_iter()
        .map(|(name, node)| Ok((name.to_owned(), expander.parameter(node)?)))
        .collect()
}

/// The `default` reply is often the one for every failure.
fn is_error(reply: &Schema) -> bool {
    const ABOUT_ERRORS: &[&str] = &[
        "code", "detail", "details", "error", "errors", "instance", "message", "status", "title",
        "type",
    ];
    let keys = || reply.fields().into_iter().flat_map(Fields::keys);
    2 * keys().filter(|key| ABOUT_ERRORS.contains(&key.as_str())).count() > keys().count()
}
