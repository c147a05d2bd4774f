# How other people use Keycloak. tests/e2e/sweeping/neighbours.yaml explains the keys.

Realm:
  edit: {displayName: edited}
  children:
    user: [{call: "POST admin/realms/{id}/users", body: {username: "{stranger}"}}]
    client: [{call: "POST admin/realms/{id}/clients", body: {clientId: "{stranger}"}}]
  taken:
    client: A listing does not tell it from those that the server makes itself
Client:
  secrets: [secret]
  edit: {description: edited}
  children:
    role: [{call: "POST admin/realms/{realm}/clients/{id}/roles", body: {name: "{stranger}"}}]
  taken:
    role: It is a part of the client
Group:
  children:
    subgroup:
      - {call: "POST admin/realms/{realm}/groups/{id}/children", body: {name: "{stranger}"}, item: "admin/realms/{realm}/groups/{new}"}
