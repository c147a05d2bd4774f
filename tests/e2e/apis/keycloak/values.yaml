# tests/e2e/sweeping/values.yaml explains the keys.

examples: {}
