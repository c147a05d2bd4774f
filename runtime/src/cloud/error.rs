//! Why a call failed, and what that tells about the cloud.

use std::fmt;
use std::time::Duration;

use super::{Response, Sensitive};

/// The most characters of a message that are shown. They end up in conditions and events.
const SHOWN_LENGTH: usize = 1000;

/// A shorter ID could be a status, a version or a port.
const DISTINCTIVE_LENGTH: usize = 6;

/// A failed call. `Display` gives one line that is fit for a condition's message.
#[derive(Clone)]
pub struct CloudError(Box<Details>);

#[derive(Clone)]
struct Details {
    outcome: Outcome,
    /// What was being done, outermost first.
    context: Vec<String>,
    message: String,
    reply: Option<Reply>,
    retry_after: Option<Duration>,
    /// The job that will carry the request out.
    job: Option<String>,
    /// The resource that was asked for is known not to exist.
    gone: bool,
    /// A client has said that trying again is of no use.
    is_final: bool,
    /// The cloud does not have the service that was to be called.
    lacks_service: bool,
}

#[derive(Clone)]
struct Reply {
    status: u16,
    body: String,
    /// The body is in the API's own error format, so it is not a proxy's or a web server's.
    from_service: bool,
}

/// Whether a failed request may still have changed something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The request never left.
    NotSent,
    /// The server turned the request down.
    Refused,
    /// The work may have been done, or may yet be: a timeout, a 5xx, an unreadable reply.
    Unknown,
}

/// What the reconciler does about an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorClass {
    /// Report it, and try again with backoff.
    Transient,
    /// The resource or its parent is in the middle of something: wait, then try again.
    Busy,
    /// Stop until the spec changes.
    Terminal,
}

/// Gives a class to the replies that have a certain status and text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ErrorRule {
    /// The HTTP status.
    pub status: u16,
    /// Text that is somewhere in the body. Every body contains `""`.
    pub contains: &'static str,
    /// The class of the errors that match.
    pub class: ErrorClass,
}

impl ErrorRule {
    /// Whether the rule applies to `error`.
    pub fn matches(&self, error: &CloudError) -> bool {
        error.status() == Some(self.status)
            && (error.body().contains(self.contains) || error.message().contains(self.contains))
    }
}

impl CloudError {
    /// A failure before the request left.
    pub fn not_sent(message: impl Into<String>) -> Self {
        Self::new(Outcome::NotSent, message.into())
    }

    /// A request that may have been carried out, but got no usable reply.
    pub fn unknown_outcome(message: impl Into<String>) -> Self {
        Self::new(Outcome::Unknown, message.into())
    }

    /// A reply that is not a success.
    ///
    /// `message` is the server's own text, and is given only if the body is in the API's error
    /// format. Without it the error never counts as [gone](Self::is_gone).
    pub fn from_response(response: &Response, message: Option<String>) -> Self {
        let status = response.status;
        let outcome = match status {
            // A gateway may give these after it has passed the request on.
            408 | 499 => Outcome::Unknown,
            400..=499 | 501 => Outcome::Refused,
            _ => Outcome::Unknown,
        };
        let body = String::from_utf8_lossy(&response.body).into_owned();
        let from_service = message.is_some();
        let fallback = || match response.header("location") {
            Some(target) if (300..400).contains(&status) => {
                let target = target.split('?').next().unwrap_or_default();
                format!("the redirect to {target} was not followed")
            }
            _ => plain_text(&body),
        };
        let mut error = Self::new(outcome, message.unwrap_or_else(fallback));
        error.0.retry_after = response.retry_after();
        error.0.reply = Some(Reply {
            status,
            body,
            from_service,
        });
        error
    }

    /// The proof, by a whole list, that the resource `id` does not exist.
    pub fn not_listed(id: &str) -> Self {
        let mut error = Self::new(Outcome::Refused, format!("{id} is not listed"));
        error.0.reply = Some(Reply {
            status: 404,
            body: String::new(),
            from_service: true,
        });
        error.gone()
    }

    /// A call that a server has turned down with no HTTP reply, for good if `is_final`.
    pub(crate) fn refused(message: String, is_final: bool) -> Self {
        let mut error = Self::new(Outcome::Refused, message);
        error.0.is_final = is_final;
        error
    }

    /// A request that has been accepted, and that the job `id` has yet to carry out.
    pub(crate) fn accepted_as_job(id: String) -> Self {
        let mut error = Self::unknown_outcome(format!("job {id} has yet to carry it out"));
        error.0.job = Some(id);
        error
    }

    fn new(outcome: Outcome, message: String) -> Self {
        Self(Box::new(Details {
            outcome,
            context: Vec::new(),
            message,
            reply: None,
            retry_after: None,
            job: None,
            gone: false,
            is_final: false,
            lacks_service: false,
        }))
    }

    /// The status of the reply to the request itself. A failed login has none, so it is never
    /// taken for an answer about a resource.
    pub fn status(&self) -> Option<u16> {
        self.0.reply.as_ref().map(|reply| reply.status)
    }

    /// The server's own message, or ours if there was no reply.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The body of the reply, or `""`.
    pub fn body(&self) -> &str {
        self.0.reply.as_ref().map_or("", |reply| &reply.body)
    }

    /// How long the server asked us to wait.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    /// Whether the request may have had an effect.
    pub fn outcome(&self) -> Outcome {
        self.0.outcome
    }

    /// Whether the service itself said that the very resource asked for does not exist.
    ///
    /// This is false for the 404 of a wrong path, a proxy, an HTML page or a missing parent, and
    /// for an ID as short as `2`. [`Api::lacks`](crate::Api::lacks) settles those.
    pub fn is_gone(&self) -> bool {
        self.0.gone
    }

    /// Says what was being done. The text goes in front of the message.
    #[must_use]
    pub fn context(mut self, context: impl Into<String>) -> Self {
        self.0.context.insert(0, context.into());
        self
    }

    /// Turns the failure of a preparatory call, such as a login, into a failure of the request
    /// that needed it.
    #[must_use]
    pub fn before_request(self, step: impl Into<String>) -> Self {
        let mut error = Self::not_sent(self.to_string()).context(step);
        error.0.retry_after = self.0.retry_after;
        error
    }

    /// Removes `secrets` from whatever the server said.
    #[must_use]
    pub fn hiding<'a>(mut self, secrets: impl IntoIterator<Item = &'a Sensitive>) -> Self {
        for secret in secrets {
            self.0.message = secret.hide_in(&self.0.message);
            if let Some(reply) = &mut self.0.reply {
                reply.body = secret.hide_in(&reply.body);
            }
        }
        self
    }

    pub(crate) fn reword(&mut self, change: impl FnOnce(&str) -> String) {
        self.0.message = change(&self.0.message);
    }

    /// Records that the request was about the resource `id`, which decides [`Self::is_gone`].
    #[must_use]
    pub fn about(mut self, id: &str) -> Self {
        self.0.gone = self.says_missing(id);
        self
    }

    /// Records that the reply proves the resource gone, though it does not name it.
    pub(crate) fn gone(mut self) -> Self {
        self.0.gone = true;
        self
    }

    /// Whether it was [refused](Self::refused) for good.
    pub(crate) fn is_final(&self) -> bool {
        self.0.is_final
    }

    /// A call to a service that the cloud does not have.
    #[cfg(feature = "openstack")]
    pub(crate) fn no_service(message: String) -> Self {
        let mut error = Self::not_sent(message);
        error.0.lacks_service = true;
        error
    }

    pub(crate) fn lacks_service(&self) -> bool {
        self.0.lacks_service
    }

    /// The job of [`Self::accepted_as_job`].
    pub(crate) fn job(&self) -> Option<&str> {
        self.0.job.as_deref()
    }

    /// Whether the reply is in the API's own error format.
    pub(crate) fn is_from_service(&self) -> bool {
        self.0
            .reply
            .as_ref()
            .is_some_and(|reply| reply.from_service)
    }

    /// Whether this is the service's own 404, and names `id`, which no 404 would hold by chance.
    pub(crate) fn says_missing(&self, id: &str) -> bool {
        is_distinctive(id) && self.is_404_with(id)
    }

    /// Whether this is the service's own 404, and has `id` as a word of its own. A path that is
    /// quoted back does not count, and nor does a part of `v1.2`.
    pub(crate) fn is_404_with(&self, id: &str) -> bool {
        let message = &self.0.message;
        let joins = |c: char| c.is_alphanumeric() || "-_/".contains(c);
        let stands_alone = |(start, _)| {
            let (before, after) = (&message[..start], &message[start + id.len()..]);
            !before.strip_suffix('.').unwrap_or(before).ends_with(joins)
                && !after.strip_prefix('.').unwrap_or(after).starts_with(joins)
        };
        self.is_from_service()
            && matches!(self.status(), Some(404 | 410))
            && message.match_indices(id).any(stands_alone)
    }
}

/// Whether `id` is unlike the words, statuses, versions and addresses that any 404 might have.
fn is_distinctive(id: &str) -> bool {
    let is_dotted_number =
        id.contains('.') && id.chars().all(|c| c.is_ascii_digit() || "v.".contains(c));
    id.len() >= DISTINCTIVE_LENGTH && !id.chars().all(char::is_alphabetic) && !is_dotted_number
}

/// The words of a body that may be HTML.
fn plain_text(body: &str) -> String {
    if !body.trim_start().starts_with('<') {
        return body.trim().to_owned();
    }
    let shown = body.find("<body").map_or(body, |start| &body[start..]);
    let texts = shown.split('<').filter_map(|tag| tag.split_once('>'));
    let words: Vec<_> = texts
        .flat_map(|(_, text)| text.split_whitespace())
        .collect();
    words.join(" ")
}

impl fmt::Display for CloudError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = self.0.context.clone();
        if let Some(status) = self.status() {
            let code = http::StatusCode::from_u16(status).ok();
            parts.push(match code.and_then(|code| code.canonical_reason()) {
                Some(reason) => format!("{status} {reason}"),
                None => format!("status {status}"),
            });
        }
        let words = self
            .0
            .message
            .split(|c: char| c.is_whitespace() || c.is_control());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let mut line = words.join(" ");
        if let Some((end, _)) = line.char_indices().nth(SHOWN_LENGTH) {
            line.replace_range(end.., "...");
        }
        if !line.is_empty() {
            parts.push(line);
        }
        f.write_str(&parts.join(": "))
    }
}

impl fmt::Debug for CloudError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CloudError({:?}, {self})", self.0.outcome)
    }
}

impl std::error::Error for CloudError {}
