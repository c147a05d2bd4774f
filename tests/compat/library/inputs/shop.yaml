openapi: 3.0.3
info: { title: Shop, version: "1" }
servers: [{ url: /v1 }]
paths:
  /racks:
    get:
      responses:
        "200":
          description: The racks.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Rack" } }
    post:
      requestBody: { $ref: "#/components/requestBodies/Rack" }
      responses: { "201": { $ref: "#/components/responses/Rack" } }
  /racks/{rack_id}:
    get:
      responses: { "200": { $ref: "#/components/responses/Rack" } }
    patch:
      requestBody: { $ref: "#/components/requestBodies/Rack" }
      responses: { "200": { $ref: "#/components/responses/Rack" } }
    delete:
      responses: { "204": { description: It is gone. } }
  /racks/{rack_id}/books:
    get:
      responses:
        "200":
          description: The books.
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Book" } }
    post:
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
      responses: { "201": { $ref: "#/components/responses/Book" } }
  /racks/{rack_id}/books/{book_id}:
    get:
      responses: { "200": { $ref: "#/components/responses/Book" } }
    delete:
      responses: { "204": { description: It is gone. } }
components:
  requestBodies:
    Rack:
      content: { application/json: { schema: { $ref: "#/components/schemas/Rack" } } }
  responses:
    Rack:
      description: A rack.
      content: { application/json: { schema: { $ref: "#/components/schemas/Rack" } } }
    Book:
      description: A book.
      content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } }
  schemas:
    Rack:
      type: object
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        width: { type: integer, minimum: 10, maximum: 200 }
    Book:
      type: object
      required: [name, author]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        author: { type: string }
