# Just enough of Keycloak for tests/e2e/logins. Its kind for Vault is stated in orc.toml.
openapi: 3.0.3
info: {title: Logins, version: "1"}
servers: [{url: "https://server.example.com"}]
paths:
  /admin/realms/logins/roles:
    get:
      responses:
        "200":
          description: The roles
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Role"}}}}
    post:
      requestBody: {$ref: "#/components/requestBodies/Role"}
      responses: {"201": {description: Made}}
  /admin/realms/logins/roles/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      responses:
        "200":
          description: The role
          content: {application/json: {schema: {$ref: "#/components/schemas/Role"}}}
    put:
      requestBody: {$ref: "#/components/requestBodies/Role"}
      responses: {"204": {description: Changed}}
    delete:
      responses: {"204": {description: Gone}}
components:
  requestBodies:
    Role: {content: {application/json: {schema: {$ref: "#/components/schemas/Role"}}}}
  schemas:
    Role:
      type: object
      required: [name]
      properties: {name: {type: string}, description: {type: string}}
  securitySchemes:
    oauth:
      type: oauth2
      flows:
        clientCredentials: {tokenUrl: "https://server.example.com/realms/master/protocol/openid-connect/token", scopes: {}}
