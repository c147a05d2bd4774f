# tests/e2e/sweeping/values.yaml explains the keys.

examples:
  Client.attributes: [{tier: gold}]
  User.requiredActions: [[UPDATE_PASSWORD], [VERIFY_EMAIL, UPDATE_PASSWORD]]

kept:
  The document does not say that it may be null. `on-remove = "null"` would send that: [Realm.eventsEnabled]
