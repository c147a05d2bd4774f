# The smallest document that gives a kind, for unit tests.
openapi: 3.0.0
info: { title: Shop, version: '1' }
components:
  schemas:
    Shelf:
      type: object
      properties:
        id: { type: string, readOnly: true }
        name: { type: string }
        owner_id: { type: string }
  responses:
    One:
      description: A shelf
      content: { application/json: { schema: { $ref: '#/components/schemas/Shelf' } } }
paths:
  /shelves:
    get:
      responses:
        '200':
          description: Shelves
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Shelf' } }
    post:
      requestBody:
        content: { application/json: { schema: { $ref: '#/components/schemas/Shelf' } } }
      responses: { '201': { $ref: '#/components/responses/One' } }
  /shelves/{id}:
    get: { responses: { '200': { $ref: '#/components/responses/One' } } }
    delete: { responses: { '204': { description: Gone } } }
