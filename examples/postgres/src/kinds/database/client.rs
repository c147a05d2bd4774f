//! The calls on databases, over the roles' connection. A database's ID is its OID.

use orc_runtime::Search;
use orc_runtime::client::{Calls, Error, Result};
use orc_runtime::diff::Patch;

use super::actuator::DatabaseActuator;
use super::wire::{Create, Remote, Update};
pub use crate::kinds::role::client::Client;
use crate::kinds::role::client::{comment, identifier};

impl Calls<DatabaseActuator> for Client {
    async fn get(&self, id: &str) -> Result<Option<Remote>> {
        Ok(self.databases(Some(id), None).await?.pop())
    }

    async fn list(&self, search: &Search) -> Result<Vec<Remote>> {
        self.databases(None, search.text("name")).await
    }

    /// `CREATE DATABASE` has to run alone. The runtime follows it with an update for the description.
    async fn create(&self, request: &Create) -> Result<Remote> {
        let owner = self.roles(Some(&request.owner_id), None).await?.pop();
        let owner = owner.and_then(|role| role.name);
        let owner = identifier(&owner.ok_or_else(|| Error::try_again("the owner has gone"))?)?;
        let database = identifier(&request.name)?;
        let sql = format!("CREATE DATABASE {database} OWNER {owner}");
        self.sql.batch_execute(&sql).await?;
        let made = self.databases(None, Some(&request.name)).await;
        let made = made.map_err(Error::unknown)?.pop();
        made.ok_or_else(|| Error::unknown("the new database has gone"))
    }

    async fn update(&self, remote: &Remote, request: &Update) -> Result<()> {
        let database = identifier(remote.name.as_deref().unwrap_or(""))?;
        let mut sql = String::new();
        if let Patch::Set(text) = &request.description {
            sql += &comment("DATABASE", &database, text)?;
        }
        if let Patch::Set(name) = &request.name {
            let name = identifier(name)?;
            sql += &format!("; ALTER DATABASE {database} RENAME TO {name}");
        }
        Ok(self.sql.batch_execute(&sql).await?)
    }

    async fn delete(&self, remote: &Remote) -> Result<()> {
        let database = identifier(remote.name.as_deref().unwrap_or(""))?;
        let sql = format!("DROP DATABASE {database}");
        Ok(self.sql.batch_execute(&sql).await?)
    }
}

impl Client {
    /// The databases with this OID and name, as far as those are given.
    async fn databases(&self, id: Option<&str>, name: Option<&str>) -> Result<Vec<Remote>> {
        let query = "SELECT oid::text, datname, shobj_description(oid, 'pg_database'), datdba::text
            FROM pg_database WHERE coalesce(oid::text = $1, true) AND coalesce(datname::text = $2, true)";
        let rows = self.sql.query(query, &[&id, &name]).await?;
        let databases = rows.iter().map(|row| Remote {
            id: row.get(0),
            name: row.get(1),
            description: row.get(2),
            owner_id: row.get(3),
        });
        Ok(databases.collect())
    }
}
