//! Reads a token, and how long it lasts, from the reply to a login.

use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use serde_json::Value;
use tokio::time::Instant;

use super::access::Proof;
use crate::cloud::renewal::Expiring;
use crate::cloud::{CloudError, Response};
use crate::field_path::FieldPath;

/// Assumed when neither the reply nor the token says.
const USUAL_LIFETIME: Duration = Duration::from_secs(3600);

/// No token lasts 31 years, so a larger number is a Unix time, in seconds or in milliseconds.
const UNIX_TIMES: f64 = 1e9;

/// The result of a login.
pub(super) struct Token {
    pub proof: Proof,
    received: Instant,
    lifetime: Duration,
}

/// Where a reply has the token, and how requests carry it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub token: &'static str,
    pub lifetime: Option<&'static str>,
    pub header: &'static str,
    pub prefix: &'static str,
}

impl Reading {
    pub(super) const BEARER: Self = Self {
        token: "",
        lifetime: None,
        header: "authorization",
        prefix: "Bearer ",
    };

    /// No error quotes the reply, which may have the token in another place.
    pub(super) fn read(&self, response: &Response, asked: Instant) -> Result<Token, CloudError> {
        let body = serde_json::from_slice(&response.body).unwrap_or_else(|_| {
            let text = str::from_utf8(&response.body).unwrap_or_default().trim();
            Value::from(Some(text).filter(|text| !text.contains(char::is_whitespace)))
        });
        let at = |field| FieldPath::new(field).get(&body);
        let token = at(self.token).and_then(Value::as_str);
        let token = token.filter(|token| !token.is_empty()).ok_or_else(|| {
            CloudError::not_sent(match self.token {
                "" => "the reply is no token".to_owned(),
                field => format!("the reply has no token in the field {field:?}"),
            })
        })?;
        let unfit = |_| CloudError::not_sent(format!("{:?} is no name of a header", self.header));
        let header = self.header.parse().map_err(unfit)?;
        let stated = self.lifetime.and_then(at).and_then(stated_lifetime);
        Ok(Token {
            proof: Proof::new(header, &format!("{}{token}", self.prefix), &[token])?,
            received: asked,
            lifetime: (stated.or_else(|| claimed_lifetime(token))).unwrap_or(USUAL_LIFETIME),
        })
    }
}

impl Expiring for Token {
    fn received(&self) -> Instant {
        self.received
    }

    fn lifetime(&self) -> Duration {
        self.lifetime
    }
}

/// Seconds, or the time of expiry. Zero is how some servers say "for ever".
fn stated_lifetime(value: &Value) -> Option<Duration> {
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    positive(match number {
        Some(seconds) if seconds < UNIX_TIMES => seconds,
        Some(time) if time < UNIX_TIMES * 1000.0 => time - now(),
        Some(milliseconds) => milliseconds / 1000.0 - now(),
        None => unix_time(value.as_str()?.parse().ok()?) - now(),
    })
}

/// What a JWT says of itself. With `iat` both times are the server's, and our clock may disagree.
fn claimed_lifetime(token: &str) -> Option<Duration> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?);
    let claims: Value = serde_json::from_slice(&claims.ok()?).ok()?;
    positive(claims["exp"].as_f64()? - claims["iat"].as_f64().unwrap_or_else(now))
}

fn positive(seconds: f64) -> Option<Duration> {
    (Duration::try_from_secs_f64(seconds).ok()).filter(|lifetime| !lifetime.is_zero())
}

fn now() -> f64 {
    unix_time(Timestamp::now())
}

fn unix_time(time: Timestamp) -> f64 {
    time.as_duration().as_secs_f64()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_lifetime_is_seconds_or_a_time_or_the_tokens_own() {
        let reading = Reading {
            token: "token",
            lifetime: Some("lasts"),
            ..Reading::BEARER
        };
        let soon = Timestamp::now() + Duration::from_secs(630);
        let jwt = |claims: Value| {
            format!(
                "e30.{}.x",
                BASE64_URL_SAFE_NO_PAD.encode(claims.to_string())
            )
        };
        for (token, lasts, minutes) in [
            ("t".to_owned(), json!(120), 2),
            ("t".to_owned(), json!("120"), 2),
            ("t".to_owned(), json!(soon.as_second()), 10),
            ("t".to_owned(), json!(soon.as_millisecond()), 10),
            ("t".to_owned(), json!(soon.to_string()), 10),
            ("t".to_owned(), json!(0), 60),
            ("t".to_owned(), json!(-1), 60),
            ("t".to_owned(), json!(1e300), 60),
            ("t".to_owned(), json!("2001-01-01T00:00:00Z"), 60),
            (jwt(json!({"iat": 100, "exp": 400})), json!(null), 5),
            (jwt(json!({"iat": 100, "exp": 400})), json!(120), 2),
            (jwt(json!({"exp": soon.as_second()})), json!(null), 10),
        ] {
            let body = json!({"token": token, "lasts": lasts}).to_string();
            let token = reading.read(&Response::new(200, body), Instant::now());
            assert_eq!(token.unwrap().lifetime.as_secs() / 60, minutes, "{lasts}");
        }
    }
}
