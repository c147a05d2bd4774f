//! The order in which objects go, where guards alone would give a wrong one or none.

use std::collections::HashSet;

use super::{Cache, Engine};
use crate::actuator::Logins;
use crate::cluster::Key;

impl Cache {
    /// Whether `target` is one of several objects that guard each other, are all being deleted, and
    /// are kept by nothing else.
    pub fn is_in_a_doomed_ring(&self, target: &Key) -> bool {
        let is_going = |key: &&Key| self.is_terminating(key);
        let ahead = reachable(target, |key| {
            self.guarded_by(key).filter(is_going).collect()
        });
        if !ahead.contains(target) {
            return false;
        }
        // Whatever keeps the ring from outside is among its guardians, and cannot be reached from it.
        let behind = reachable(target, |key| {
            let guardians = ahead.contains(key).then(|| self.guardians_of(key));
            guardians.into_iter().flatten().collect()
        });
        behind.is_subset(&ahead)
    }

    /// Whether every object that guards `target` is being deleted.
    pub fn is_left_by_all(&self, target: &Key) -> bool {
        self.guardians_of(target)
            .all(|key| self.is_terminating(key))
    }

    /// The objects that cannot go before `key` has.
    fn held_up_by<'a>(&'a self, key: &'a Key) -> HashSet<&'a Key> {
        reachable(key, |key| {
            let login = self.login(key);
            let awaits = |logins: &Logins| login.is_some_and(|login| logins.include(login));
            let waiting = self.grantors.iter().filter(|(_, logins)| awaits(logins));
            let waiting = waiting.map(|(grantor, _)| grantor);
            let neighbours = waiting.filter(|grantor| grantor.namespace == key.namespace);
            self.guarded_by(key).chain(neighbours).collect()
        })
    }
}

impl Engine {
    /// The objects in the namespace of `grantor` that need one of `logins` in order to be deleted, and
    /// whether each is being deleted. Those that wait for `grantor` themselves are left out.
    pub fn users_of(&self, grantor: &Key, logins: &Logins) -> Vec<(Key, bool)> {
        // Noted under the same lock, so that of two grantors that need each other only one waits.
        let mut cache = self.cache.write();
        let held_up = cache.held_up_by(grantor);
        let is_user = |key: &&Key| {
            key.namespace == grantor.namespace
                && cache.login(key).is_some_and(|login| logins.include(login))
                && *key != grantor
                && !held_up.contains(key)
        };
        let users = cache.keys().filter(is_user);
        let users = Vec::from_iter(users.map(|key| (key.clone(), cache.is_terminating(key))));
        if cache.record(grantor).is_some() {
            cache.grantors.insert(grantor.clone(), logins.clone());
        }
        users
    }
}

/// All that one step of `next` or more leads to from `start`.
fn reachable<'a>(start: &'a Key, next: impl Fn(&'a Key) -> Vec<&'a Key>) -> HashSet<&'a Key> {
    let (mut found, mut open) = (HashSet::new(), vec![start]);
    while let Some(key) = open.pop() {
        open.extend(next(key).into_iter().filter(|key| found.insert(*key)));
    }
    found
}
