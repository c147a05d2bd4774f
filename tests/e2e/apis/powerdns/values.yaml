# tests/e2e/sweeping/values.yaml explains the keys.

kept:
  The document does not say that an empty text clears it. `on-remove = "empty"` would send one:
    - Zone.account
    - Zone.soaEdit
    - Zone.soaEditAPI
