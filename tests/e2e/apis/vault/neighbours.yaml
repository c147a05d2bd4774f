# How other people use Vault. tests/e2e/sweeping/neighbours.yaml explains the keys.

Mount:
  # A read has the fields twice. Those at the top lie among others that change with each call, such as `request_id`.
  envelope: data
  missing: No secret engine mount
  edit: {description: edited}
  adds:
    options: [{call: "POST sys/mounts/{id}/tune", body: {options: {theirs: "1"}}}]
  children:
    secret:
      - {call: "POST {id}/{stranger}", body: {value: theirs}, item: "{id}/{stranger}"}
  taken:
    secret: No read of the mount shows it, and Vault removes it with the mount
