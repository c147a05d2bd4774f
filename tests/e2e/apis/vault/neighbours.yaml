# How other people use Vault. tests/e2e/sweeping/neighbours.yaml explains the keys.

Mount:
  missing: No secret engine mount
  edit: {description: edited}
  adds:
    options: [{call: "POST sys/mounts/{id}/tune", body: {options: {theirs: "1"}}}]
  children:
    secret:
      - {call: "POST {id}/{stranger}", body: {value: theirs}, item: "{id}/{stranger}"}
  taken:
    secret: No read of the mount shows it, and Vault removes it with the mount
