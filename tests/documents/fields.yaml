# Resources whose fields are secrets, IDs, choices and states in the ways that real APIs have them.
openapi: 3.0.3
info: {title: Keep, version: "1"}
paths:
  /signingkeys:
    get: {responses: {"200": {content: {application/json: {schema: {type: array, items: &key {$ref: "#/components/schemas/SigningKey"}}}}}}}
    post: {requestBody: &keybody {content: {application/json: {schema: *key}}}, responses: {"201": *keybody}}
  /signingkeys/{id}:
    get: {responses: {"200": *keybody}}
    patch: {requestBody: *keybody, responses: {"200": *keybody}}
    delete: {}
  /tickets:
    get: {responses: {"200": {content: {application/json: {schema: {type: array, items: &ticket {$ref: "#/components/schemas/Ticket"}}}}}}}
    post:
      requestBody: &ticketbody {content: {application/json: {schema: *ticket}}}
      responses:
        "201": {content: {application/json: {schema: {allOf: [*ticket, {properties: {secret: {type: string}, login: {properties: {password: {type: string}}}}}]}}}}
  /tickets/{id}:
    get: {responses: {"200": *ticketbody}}
    delete: {}
  /gates:
    get: {responses: {"200": {content: {application/json: {schema: {type: array, items: &gate {$ref: "#/components/schemas/Gate"}}}}}}}
    post: {requestBody: &gatebody {content: {application/json: {schema: *gate}}}, responses: {"201": *gatebody}}
  /gates/{id}:
    get: {responses: {"200": *gatebody}}
    patch: {requestBody: *gatebody, responses: {"200": *gatebody}}
    delete: {}
  /toolboxes:
    get: {responses: {"200": {content: {application/json: {schema: {type: array, items: &box {$ref: "#/components/schemas/Toolbox"}}}}}}}
    post:
      requestBody: &boxinput {content: {application/json: {schema: {$ref: "#/components/schemas/ToolboxInput"}}}}
      responses: {"201": &boxbody {content: {application/json: {schema: *box}}}}
  /toolboxes/{id}:
    get: {responses: {"200": *boxbody}}
    patch: {requestBody: *boxinput, responses: {"200": *boxbody}}
    delete: {}
  /toolboxes/{id}/runs:
    get: {responses: {"200": {content: {application/json: {schema: {type: array, items: &run {$ref: "#/components/schemas/Run"}}}}}}}
    post:
      requestBody: {content: {application/json: {schema: {properties: {name: {type: string}}}}}}
      responses: {"201": &runbody {content: {application/json: {schema: *run}}}}
  /toolboxes/{id}/runs/{run_id}:
    get: {responses: {"200": *runbody}}
    patch:
      requestBody: {content: {application/json: {schema: {properties: {note: {type: string}, state: {type: string, enum: [queued, failed]}}}}}}
      responses: {"200": *runbody}
    delete: {}
components:
  schemas:
    SigningKey:
      properties:
        id: &id {type: string, readOnly: true}
        name: &text {type: string}
        key: *text
        privatekey: *text
        public_key: *text
        key_type: *text
        next_page_token: *id
        connection:
          properties: {host: *id, uri: *id, password: *id}
        login:
          properties: {password: *id}
    Ticket:
      required: [owner]
      properties:
        id: *id
        name: *text
        ticket_id: *text
        gate_id: *text
        owner: {required: [id, type], properties: {id: *id, type: *id, href: *id}}
    Gate:
      properties:
        id: *id
        name: {type: string, default: ""}
        hook:
          properties: {url: *text, secret: *text, dry_run: {type: boolean, writeOnly: true}}
        credentials:
          type: array
          items: {properties: {type: *text, value: *text}}
        logins:
          additionalProperties: {properties: {user: *text, password: *text}}
        marks:
          type: array
          items: {properties: {key: *text, value: *text}}
        attributes: {additionalProperties: *text}
    ToolboxInput:
      properties:
        name: *text
        finish: {type: string, enum: [matt, gloss]}
        inner_toolbox_id: {type: integer}
    Toolbox:
      properties:
        id: {type: integer}
        name: *text
        finish: {properties: {value: *text, label: *text}}
        inner_toolbox_id: {type: integer}
        status:
          properties:
            state: {type: string, enum: [folding, ready, error]}
    Run:
      properties:
        id: *id
        name: *text
        note: *text
        state: {type: string, enum: [queued, running, failed]}
