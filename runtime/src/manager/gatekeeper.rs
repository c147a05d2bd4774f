//! Asks the API server who a caller of `/metrics` is, and whether they may read it.

use std::collections::HashMap;
use std::time::Duration;

use http::StatusCode;
use k8s_openapi::api::authentication::v1::{TokenReview, TokenReviewSpec, UserInfo};
use k8s_openapi::api::authorization::v1::{
    NonResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec,
};
use kube::Api;
use kube::api::PostParams;
use parking_lot::Mutex;
use ring::digest::{SHA256, digest};
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

const TIMEOUT: Duration = Duration::from_secs(10);
/// How long a caller that was let in is not asked about again.
const TRUSTED_FOR: Duration = Duration::from_secs(60);
/// Anyone who reaches the port can cause a review.
const MOST_REVIEWS: usize = 4;

pub(super) struct Gatekeeper {
    client: kube::Client,
    reviews: Semaphore,
    /// By the digest of their tokens. Only those that were let in, so strangers cannot fill it.
    trusted: Mutex<HashMap<Vec<u8>, Instant>>,
}

impl Gatekeeper {
    pub fn new(client: kube::Client) -> Self {
        Self {
            client,
            reviews: Semaphore::new(MOST_REVIEWS),
            trusted: Mutex::default(),
        }
    }

    /// Whether the bearer in the header `authorization` may get `path`. The error is the answer.
    pub async fn admit(&self, authorization: Option<&str>, path: &str) -> Result<(), StatusCode> {
        let credentials = authorization.and_then(|it| it.trim().split_once(' '));
        let bearer = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let token = bearer.ok_or(StatusCode::UNAUTHORIZED)?.1.trim();
        let key = digest(&SHA256, token.as_bytes()).as_ref().to_vec();
        let is_recent = |at: &Instant| at.elapsed() < TRUSTED_FOR;
        if self.trusted.lock().get(&key).is_some_and(is_recent) {
            return Ok(());
        }
        let failure = match timeout(TIMEOUT, self.review(token, path)).await {
            Ok(Ok(verdict)) => {
                verdict?;
                let mut trusted = self.trusted.lock();
                trusted.retain(|_, at| is_recent(at));
                trusted.insert(key, Instant::now());
                return Ok(());
            }
            Ok(Err(error)) => error.to_string(),
            Err(error) => error.to_string(),
        };
        tracing::warn!(
            error = failure,
            "cannot ask the API server about a caller of {path}"
        );
        Err(StatusCode::INTERNAL_SERVER_ERROR)
    }

    async fn review(&self, token: &str, path: &str) -> kube::Result<Result<(), StatusCode>> {
        let _turn = self.reviews.acquire().await;
        let Some(user) = self.user_of(token).await? else {
            return Ok(Err(StatusCode::UNAUTHORIZED));
        };
        let review = SubjectAccessReview {
            spec: SubjectAccessReviewSpec {
                user: user.username,
                uid: user.uid,
                groups: user.groups,
                extra: user.extra,
                non_resource_attributes: Some(NonResourceAttributes {
                    path: Some(path.to_owned()),
                    verb: Some("get".to_owned()),
                }),
                resource_attributes: None,
            },
            ..SubjectAccessReview::default()
        };
        let api = Api::all(self.client.clone());
        let status = api.create(&PostParams::default(), &review).await?.status;
        let is_allowed = status.is_some_and(|it| it.allowed);
        Ok(is_allowed.then_some(()).ok_or(StatusCode::FORBIDDEN))
    }

    async fn user_of(&self, token: &str) -> kube::Result<Option<UserInfo>> {
        let review = TokenReview {
            spec: TokenReviewSpec {
                token: Some(token.to_owned()),
                audiences: None,
            },
            ..TokenReview::default()
        };
        let api = Api::all(self.client.clone());
        let status = api.create(&PostParams::default(), &review).await?.status;
        let known = status.filter(|it| it.authenticated == Some(true));
        Ok(known.and_then(|it| it.user))
    }
}
