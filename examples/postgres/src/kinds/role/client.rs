//! The connection to PostgreSQL, and the calls on roles. A role's ID is its OID.

use orc_runtime::client::{Calls, Connect, Error, Failure, Result, Secret};
use orc_runtime::diff::Patch;
use orc_runtime::{Search, Sensitive};
use postgres_protocol::escape::{escape_identifier, escape_literal};
use postgres_protocol::password::scram_sha_256;
use tokio_postgres::NoTls;
use tokio_postgres::error::{DbError, Severity};

use super::actuator::RoleActuator;
use super::wire::{Create, Remote, Update};

pub struct Client {
    pub sql: tokio_postgres::Client,
    system: i64,
}

impl Connect for Client {
    async fn connect(secret: &Secret) -> Result<Self> {
        let (sql, connection) = tokio_postgres::connect(secret.text("url")?, NoTls).await?;
        tokio::spawn(connection);
        let query = "SELECT system_identifier FROM pg_control_system()";
        let system = sql.query_one(query, &[]).await?.get(0);
        Ok(Self { sql, system })
    }

    fn server(&self) -> String {
        format!("system {}", self.system)
    }

    fn is_broken(&self) -> bool {
        self.sql.is_closed()
    }

    fn classify(error: &Error) -> Failure {
        let Some(error) = error.downcast_ref::<DbError>() else {
            return Failure::Unknown;
        };
        match error.code().code() {
            // A wrong password, or a name that is reserved or taken.
            "28P01" | "42939" | "42710" | "42P04" | "23505" => Failure::Refused,
            // The statement has been rolled back.
            _ if error.parsed_severity() == Some(Severity::Error) => Failure::TryAgain,
            _ => Failure::Unknown,
        }
    }
}

impl Calls<RoleActuator> for Client {
    async fn get(&self, id: &str) -> Result<Option<Remote>> {
        Ok(self.roles(Some(id), None).await?.pop())
    }

    async fn list(&self, search: &Search) -> Result<Vec<Remote>> {
        self.roles(None, search.text("name")).await
    }

    async fn create(&self, request: &Create) -> Result<Remote> {
        let role = identifier(&request.name)?;
        let mut sql = format!("CREATE ROLE {role} {}", login(request.login == Some(true)));
        if let Some(secret) = &request.password {
            sql += &password(secret);
        }
        sql += &comment("ROLE", &role, request.description.as_deref().unwrap_or(""))?;
        self.sql.batch_execute(&sql).await?;
        let made = self.roles(None, Some(&request.name)).await;
        let made = made.map_err(Error::unknown)?.pop();
        made.ok_or_else(|| Error::unknown("the new role has gone"))
    }

    async fn update(&self, remote: &Remote, request: &Update) -> Result<()> {
        let role = identifier(remote.name.as_deref().unwrap_or(""))?;
        let mut sql = format!("ALTER ROLE {role} ");
        if let Patch::Set(allowed) = request.login {
            sql += login(allowed);
        }
        if let Patch::Set(secret) = &request.password {
            sql += &password(secret);
        }
        if let Patch::Set(text) = &request.description {
            sql += &comment("ROLE", &role, text)?;
        }
        if let Patch::Set(name) = &request.name {
            sql += &format!("; ALTER ROLE {role} RENAME TO {}", identifier(name)?);
        }
        Ok(self.sql.batch_execute(&sql).await?)
    }

    async fn delete(&self, remote: &Remote) -> Result<()> {
        let role = identifier(remote.name.as_deref().unwrap_or(""))?;
        Ok(self.sql.batch_execute(&format!("DROP ROLE {role}")).await?)
    }
}

impl Client {
    /// The roles with this OID and name, as far as those are given.
    pub async fn roles(&self, id: Option<&str>, name: Option<&str>) -> Result<Vec<Remote>> {
        let query = "SELECT oid::text, rolname, shobj_description(oid, 'pg_authid'), rolcanlogin
            FROM pg_roles WHERE coalesce(oid::text = $1, true) AND coalesce(rolname::text = $2, true)";
        let rows = self.sql.query(query, &[&id, &name]).await?;
        let roles = rows.iter().map(|row| Remote {
            id: row.get(0),
            name: row.get(1),
            description: row.get(2),
            login: row.get(3),
        });
        Ok(roles.collect())
    }
}

fn login(allowed: bool) -> &'static str {
    if allowed { "LOGIN" } else { "NOLOGIN" }
}

/// Only a hash is sent, so the password reaches neither the server nor its log.
fn password(secret: &Sensitive) -> String {
    let hash = scram_sha_256(secret.expose().as_bytes());
    format!(" PASSWORD {}", escape_literal(&hash))
}

/// A name as SQL. PostgreSQL would cut a longer one, and so reach someone else's.
pub fn identifier(name: &str) -> Result<String> {
    if name.len() > 63 || name.contains('\0') {
        return Err(Error::refused("a name has at most 63 bytes, and no NUL"));
    }
    Ok(escape_identifier(name))
}

/// A further statement that sets a comment, or removes it if `text` is empty.
pub fn comment(sort: &str, name: &str, text: &str) -> Result<String> {
    if text.contains('\0') {
        return Err(Error::refused("a description has no NUL"));
    }
    let text = escape_literal(text);
    Ok(format!("; COMMENT ON {sort} {name} IS {text}"))
}
