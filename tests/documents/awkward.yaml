# What real documents do, all in one: odd names, hostile text, every sort of schema, and several ways to wrap, page and update.
openapi: 3.0.3
info: { title: "Toy \"Shop\" $(reboot) REST API\n# x", version: 1.0 }
servers: [{ url: "https://{host}/api/{version}/", variables: { host: { default: example.com }, version: { default: v2 } } }]
paths:
  /makers:
    get:
      parameters: [{ name: cursor, in: query, schema: { type: string } }, { name: name, in: query, schema: { type: string } }]
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  data: { type: array, items: { $ref: "#/components/schemas/Maker" } }
                  meta: { properties: { next_cursor: { type: string } } }
    post: &maker
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Maker" } } } }
      responses: &wrapped
        "200": { content: { application/json: { schema: { properties: { data: { $ref: "#/components/schemas/Maker" } } } } } }
  /makers/{makerId}:
    parameters: [{ name: makerId, in: path, schema: { type: integer } }]
    get: { responses: *wrapped }
    put: *maker
    delete: {}
  /accounts/{account}/toys/:
    get:
      parameters: [{ name: page, in: query, schema: { type: integer, minimum: 0 } }]
      responses: { "200": { content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Toy" } } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Toy" } } } }
      responses: { "201": { content: { application/json: { schema: { properties: { id: { type: string } } } } } } }
  /accounts/{account}/toys/{id}/:
    get: { responses: { "200": { content: { application/json: { schema: { $ref: "#/components/schemas/Toy" } } } } } }
    patch: { requestBody: { content: { application/merge-patch+json: { schema: { type: object } } } } }
    delete: {}
  /makers/{id}/secrets:
    get:
      responses:
        "200":
          content:
            application/json:
              schema:
                properties:
                  value: { type: array, items: { $ref: "#/components/schemas/Secret" } }
                  "@odata.nextLink": { type: string }
  /makers/{maker}/secrets/{key}:
    get: { responses: { "200": { content: { application/json: { schema: { $ref: "#/components/schemas/Secret" } } } } } }
    put: { requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Secret" } } } } }
    delete: {}
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Shop-Key }
  schemas:
    Secret:
      properties: { key: { type: string }, password: { type: string, writeOnly: true }, note: { type: string } }
    Maker:
      description: "Makes toys. */ \"# {{ 1 + 1 }} <script>alert(1)</script> | `x\n\n    indented\n```\ncompile_error!(\"no\");\n```\u202e"
      required: [name]
      properties:
        id: { type: integer, format: int64 }
        name: { type: string, maxLength: 20 }
        tags: { type: array, items: { properties: { id: { type: integer }, name: { type: string } } } }
        address: { allOf: [{ $ref: "#/components/schemas/Place" }], nullable: true }
    Place:
      required: [zip]
      properties:
        zip: { type: string, pattern: "^[0-9]{4}$", example: "8001" }
        within: { $ref: "#/components/schemas/Place" }
        position: { type: array, items: { type: array, items: { type: number } } }
    Toy:
      allOf:
        - properties:
            id: { type: string, format: uuid, readOnly: true }
            state: { type: string, readOnly: true, enum: [building, Ready, FAILED, deleting] }
        - required: [maker_id, "type"]
          properties:
            name: { type: string }
            description: { type: string, description: "- not a list\n# not a heading\n'; rm -rf / #" }
            maker_id: { type: integer }
            external_id: { type: string }
            type: { type: string, enum: ["it's $(x) `y` \"z\" \\", "a-b", "a_b", "A B", "", "3d", "self", "Self", "日本", "true", "${HOME}", "a\nb"] }
            self: { type: boolean, default: true }
            crate: { type: integer, enum: [1, 2] }
            in: { type: string, writeOnly: true }
            2fa: { type: boolean }
            "@odata.etag": { type: string }
            "weight (kg)": { type: number, minimum: 0, exclusiveMinimum: true, maximum: 0.5 }
            größe: { type: string, pattern: "^(?!x).*$" }
            "it's \"q\"": { type: string }
            size: { oneOf: [{ type: integer }, { type: string }] }
            look: { oneOf: [{ properties: { colour: { type: string } }, required: [colour] }, { properties: { shade: { type: integer } } }] }
            extra: {}
            settings: { type: object }
            parts: { type: array, items: { $ref: "#/components/schemas/Toy" } }
            prices: { additionalProperties: { properties: { amount: { type: number } } } }
            tags: { type: array, items: { type: string, enum: [new, old] } }
            made: { type: string, format: date-time }
