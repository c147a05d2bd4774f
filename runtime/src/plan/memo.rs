//! Asks the cloud each question once. Nothing is written meanwhile, so the answers stand.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::cloud::{
    CloudError, Credentials, Provider, Request, Response, Service, Session, pass_on,
};
use crate::kind::KindName;

/// A provider whose sessions remember what they have read.
pub(super) struct Memo {
    provider: Arc<dyn Provider>,
    replies: Mutex<Vec<(Credentials, Arc<Replies>)>>,
}

type Replies = Mutex<HashMap<Question, Arc<OnceCell<Response>>>>;

#[derive(PartialEq, Eq, Hash)]
struct Question {
    service: Service,
    path: String,
    query: Vec<(String, String)>,
    microversion: Option<&'static str>,
}

struct Remembering {
    session: Arc<dyn Session>,
    replies: Arc<Replies>,
}

impl Memo {
    pub fn of(provider: Arc<dyn Provider>) -> Self {
        Self {
            provider,
            replies: Mutex::default(),
        }
    }

    fn wrap(&self, credentials: &Credentials, session: Arc<dyn Session>) -> Arc<dyn Session> {
        let mut all = self.replies.lock();
        let known = all.iter().position(|(theirs, _)| theirs == credentials);
        let place = known.unwrap_or_else(|| {
            all.push((credentials.clone(), Arc::default()));
            all.len() - 1
        });
        let replies = all[place].1.clone();
        Arc::new(Remembering { session, replies })
    }
}

#[async_trait]
impl Provider for Memo {
    fn name(&self) -> &str {
        self.provider.name()
    }

    fn cloud_name(&self, credentials: &Credentials) -> String {
        self.provider.cloud_name(credentials)
    }

    async fn connect(&self, credentials: &Credentials) -> Result<Arc<dyn Session>, CloudError> {
        Ok(self.wrap(credentials, self.provider.connect(credentials).await?))
    }

    async fn connect_for(
        &self,
        kind: KindName,
        credentials: &Credentials,
    ) -> Result<Arc<dyn Session>, CloudError> {
        let session = self.provider.connect_for(kind, credentials).await?;
        Ok(self.wrap(credentials, session))
    }
}

#[async_trait]
impl Session for Remembering {
    pass_on!(session);

    async fn send(&self, service: &Service, request: Request) -> Result<Response, CloudError> {
        let is_plain = request.headers.is_empty() && request.guest.is_none();
        if !request.method.is_safe() || request.handover.is_some() || !is_plain {
            return self.session.send(service, request).await;
        }
        let question = Question {
            service: *service,
            path: request.path.clone(),
            query: request.query.clone(),
            microversion: request.microversion,
        };
        let reply = self.replies.lock().entry(question).or_default().clone();
        let ask = || self.session.send(service, request);
        reply.get_or_try_init(ask).await.cloned()
    }
}
