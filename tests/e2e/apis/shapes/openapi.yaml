# The ordinary collections of the server in tests/e2e/faults/tests/shapes. orc.toml states all else.
openapi: 3.1.0
info: { title: Yard API, version: "1" }
servers: [{ url: "https://api.example.com/v1" }]
paths:
  /sheds:
    get:
      responses:
        "200":
          description: All
          content:
            application/json:
              schema: { type: object, properties: { sheds: { type: array, items: { $ref: "#/components/schemas/Shed" } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/OneShed" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/OneShed" } } } }
  /sheds/{shed_id}:
    parameters: [{ name: shed_id, in: path, required: true, schema: { type: integer } }]
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/OneShed" } } } }
    delete:
      responses: { "204": { description: Deleted } }
  # The document is wrong about this one: the server has no update, and other paths for the create and the delete.
  /toys:
    get:
      responses:
        "200": { description: All, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Toy" } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/OneToy" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/OneToy" } } } }
  /toys/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/OneToy" } } } }
    put:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/OneToy" } } } }
      responses: { "204": { description: Changed } }
    delete:
      responses: { "204": { description: Deleted } }
  # The server keeps many of a fence's values in a form of its own, which the document does not say.
  /fences:
    get:
      responses:
        "200": { description: All, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Fence" } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Fence" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/Fence" } } } }
  /fences/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/Fence" } } } }
    put:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Fence" } } } }
      responses: { "204": { description: Changed } }
    delete:
      responses: { "204": { description: Deleted } }
components:
  schemas:
    OneShed: { type: object, properties: { shed: { $ref: "#/components/schemas/Shed" } } }
    OneToy: { type: object, properties: { toy: { $ref: "#/components/schemas/Toy" } } }
    Shed:
      type: object
      required: [name]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
    Toy:
      type: object
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        colour: { type: string }
    Fence:
      type: object
      required: [name]
      properties:
        id: { type: integer, readOnly: true }
        serial: { type: integer, format: uint64, readOnly: true }
        name: { type: string }
        motto: { type: string }
        plan: { type: string }
        due: { type: string, format: date-time }
        gates: { type: array, items: { type: object, properties: { side: { type: string }, lock: { type: string } } } }
        paints: { type: array, uniqueItems: true, items: { type: string } }
        codes: { type: array, items: { type: string } }
        labels: { type: object, additionalProperties: { type: string } }
        size:
          type: object
          properties: { length: { type: integer }, height: { type: integer }, gaps: { type: object, additionalProperties: { type: string } } }
        stickers: { type: object, readOnly: true, additionalProperties: { type: string } }
        posts:
          type: array
          readOnly: true
          items: { type: object, properties: { id: { type: integer, readOnly: true }, wood: { type: string } } }
