//! One operation of a document: its parameters, its request and its replies.

use indexmap::IndexMap;
use serde_json::Value;

use super::MAX_DEPTH;
use super::document::{Document, elements, entries};
use super::microversion::Microversion;
use crate::problem::Problem;
use crate::stages::api::ObjectType;
use crate::stages::config::Method;

const FORM: &str = "application/x-www-form-urlencoded";

/// One method on one path.
#[derive(Clone, Copy)]
pub struct Endpoint<'d> {
    pub method: Method,
    pub path: &'d str,
    pub document: &'d Document,
    path_item: &'d Value,
    /// It may be a reference that leads nowhere, which matters only once the endpoint is needed.
    operation: &'d Value,
}

/// Where a document has an endpoint.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    pub method: Method,
    pub path: String,
}

/// A request's or a reply's body.
#[derive(Clone, Copy)]
pub struct Content<'d> {
    pub media_type: &'d str,
    pub schema: &'d Value,
}

/// Every endpoint of `document`, but for those of its [`unreadable`] paths.
pub fn all(document: &Document) -> Result<Vec<Endpoint<'_>>, Problem> {
    let mut found = Vec::new();
    for (path, item) in paths(document) {
        if path.split('/').filter(|segment| !segment.is_empty()).count() > MAX_DEPTH {
            return Err(document.too_deep());
        }
        let Ok(path_item) = document.resolve(item) else { continue };
        for (key, operation) in entries(path_item) {
            let method = match key {
                "get" => Method::Get,
                "post" => Method::Post,
                "put" => Method::Put,
                "patch" => Method::Patch,
                "delete" => Method::Delete,
                _ => continue,
            };
            let operation = document.resolve(operation).unwrap_or(operation);
            found.push(Endpoint { method, path, document, path_item, operation });
        }
    }
    Ok(found)
}

/// The paths whose entries are references that cannot be followed, each with the reason.
pub fn unreadable(document: &Document) -> impl Iterator<Item = (&str, Problem)> {
    paths(document).filter_map(|(path, item)| Some((path, document.resolve(item).err()?)))
}

fn paths(document: &Document) -> impl Iterator<Item = (&str, &Value)> {
    entries(&document.root["paths"]).filter(|(path, _)| path.starts_with('/'))
}

impl Address {
    /// The endpoint that is there.
    pub fn open<'d>(&'d self, document: &'d Document) -> Result<Endpoint<'d>, Problem> {
        let path_item = document.resolve(&document.root["paths"][&self.path])?;
        let operation = document.resolve(&path_item[self.method.to_string().to_lowercase()])?;
        Ok(Endpoint { method: self.method, path: &self.path, document, path_item, operation })
    }
}

impl<'d> Endpoint<'d> {
    pub fn address(self) -> Address {
        Address { method: self.method, path: self.path.to_owned() }
    }

    /// One of the operation's own texts, such as its `summary`.
    pub fn text(self, key: &str) -> &'d str {
        self.operation[key].as_str().unwrap_or_default()
    }

    /// Whether the document has a reply with this status code.
    pub fn replies_with(self, code: &str) -> bool {
        self.operation["responses"].get(code).is_some()
    }

    /// The URL of a server that is the operation's or its path's own.
    pub fn own_server(self) -> Option<&'d str> {
        let url = |node: &'d Value| node["servers"][0]["url"].as_str();
        let mut usual = elements(&self.document.root["servers"]).map(|it| it["url"].as_str());
        url(self.operation).or(url(self.path_item)).filter(|own| !usual.any(|it| it == Some(own)))
    }

    pub fn microversion(self) -> Option<Microversion> {
        Microversion::of(self.operation)
    }

    /// The parameters that are sent in `place`, by name.
    pub fn parameters(self, place: &str) -> Result<IndexMap<&'d str, &'d Value>, Problem> {
        let mut found = IndexMap::new();
        for parameter in
            [self.path_item, self.operation].iter().flat_map(|o| elements(&o["parameters"]))
        {
            let parameter = self.document.resolve(parameter)?;
            if parameter["in"] == place {
                found.extend(parameter["name"].as_str().map(|name| (name, parameter)));
            }
        }
        Ok(found)
    }

    pub fn request(self) -> Result<Option<Content<'d>>, Problem> {
        if let Some(body) = self.operation.get("requestBody") {
            return Ok(content(self.document.resolve(body)?));
        }
        // Swagger 2 has the body among the parameters, and its media types apart.
        let consumes = self.operation.get("consumes").unwrap_or(&self.document.root["consumes"]);
        let media_type =
            elements(consumes).filter_map(Value::as_str).filter(is_json).min_by_key(rank);
        let media_type = media_type.unwrap_or("application/json");
        let body = self.parameters("body")?.into_values().next();
        Ok(body.map(|body| Content { media_type, schema: &body["schema"] }))
    }

    /// Its request, if that is a form. In Swagger 2 the fields are then parameters.
    pub fn form(self) -> Result<Option<&'d Value>, Problem> {
        let body = self.document.resolve(&self.operation["requestBody"])?;
        let mut offered = entries(&body["content"]);
        Ok(offered.find(|(media_type, _)| media_type.starts_with(FORM)).map(|(_, media)| media))
    }

    /// The fields of a Swagger 2 form that is no upload.
    pub fn form_parameters(self) -> Result<IndexMap<&'d str, &'d Value>, Problem> {
        let fields = self.parameters("formData")?;
        let is_upload = fields.values().any(|field| field["type"] == "file");
        Ok(if is_upload { IndexMap::new() } else { fields })
    }

    /// Whether it cannot do without a body.
    pub fn needs_body(self) -> Result<bool, Problem> {
        let body = self.document.resolve(&self.operation["requestBody"])?;
        let parameter = self.parameters("body")?.into_values().next();
        Ok(parameter.unwrap_or(body)["required"] == true)
    }

    /// Whether it is sent a body of any sort.
    pub fn takes_body(self) -> Result<bool, Problem> {
        Ok(self.operation.get("requestBody").is_some()
            || !self.parameters("body")?.is_empty()
            || !self.parameters("formData")?.is_empty())
    }

    /// Whether a successful reply has this header.
    pub fn has_header(self, name: &str) -> Result<bool, Problem> {
        for (_, reply) in self.successes() {
            let mut headers = entries(&self.document.resolve(reply)?["headers"]);
            if headers.any(|(header, _)| header.eq_ignore_ascii_case(name)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The type of the Kubernetes-style objects that it is about.
    pub fn object_type(self) -> Option<ObjectType> {
        let part = |key| self.operation["x-kubernetes-group-version-kind"][key].as_str();
        let api_version =
            format!("{}/{}", part("group")?, part("version")?).trim_start_matches('/').to_owned();
        Some(ObjectType { api_version, kind: part("kind")?.to_owned() })
    }

    fn successes(self) -> impl Iterator<Item = (&'d str, &'d Value)> {
        entries(&self.operation["responses"]).filter(|(code, _)| code.starts_with('2'))
    }

    /// The first successful reply that has a body.
    pub fn reply(self) -> Result<Option<Content<'d>>, Problem> {
        for (_, reply) in self.successes() {
            if let Some(found) = self.body_of(reply)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The `default` reply of an operation that has no successful one.
    pub fn default_reply(self) -> Result<Option<Content<'d>>, Problem> {
        match self.successes().next() {
            Some(_) => Ok(None),
            None => self.body_of(&self.operation["responses"]["default"]),
        }
    }

    /// Whether a successful reply is described with a body, and none with one in JSON.
    pub fn replies_otherwise(self) -> Result<bool, Problem> {
        let mut has_body = false;
        for (_, reply) in self.successes() {
            has_body |= entries(&self.document.resolve(reply)?["content"]).next().is_some();
        }
        Ok(has_body && self.reply()?.is_none())
    }

    fn body_of(self, reply: &'d Value) -> Result<Option<Content<'d>>, Problem> {
        let reply = self.document.resolve(reply)?;
        let swagger =
            reply.get("schema").map(|schema| Content { media_type: "application/json", schema });
        Ok(content(reply).or(swagger))
    }
}

fn content(body: &Value) -> Option<Content<'_>> {
    let offered = entries(&body["content"]).filter(|(media_type, _)| is_json(media_type));
    let (media_type, media) = offered.min_by_key(|(media_type, _)| rank(media_type))?;
    Some(Content { media_type, schema: &media["schema"] })
}

fn is_json(media_type: &&str) -> bool {
    media_type.contains("json") || *media_type == "*/*"
}

/// Plain JSON is the best choice, and a JSON patch, which names no fields, the last.
fn rank(media_type: &&str) -> (bool, bool) {
    (media_type.contains("json-patch"), *media_type != "application/json")
}
