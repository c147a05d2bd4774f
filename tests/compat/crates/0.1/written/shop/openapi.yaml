openapi: 3.0.3
info: { title: Toy Shop, version: "2" }
paths:
  /makers:
    get: { responses: { "200": { content: { application/json: { schema: { type: array, items: &maker { $ref: "#/components/schemas/Maker" } } } } } } }
    post: &write-maker
      requestBody: { content: { application/json: { schema: *maker } } }
      responses: &a-maker { "200": { content: { application/json: { schema: *maker } } } }
  /makers/{id}:
    get: { responses: *a-maker }
    put: *write-maker
    delete: {}
  /accounts/{account}/toys:
    get: { responses: { "200": { content: { application/json: { schema: { type: array, items: &toy { $ref: "#/components/schemas/Toy" } } } } } } }
    post: &write-toy
      requestBody: { content: { application/json: { schema: *toy } } }
      responses: &a-toy { "200": { content: { application/json: { schema: *toy } } } }
  /accounts/{account}/toys/{id}:
    get: { responses: *a-toy }
    patch: *write-toy
    delete: {}
  /makers/{maker_id}/keys:
    get: { responses: { "200": { content: { application/json: { schema: { type: array, items: &key { $ref: "#/components/schemas/Key" } } } } } } }
    post: &write-key
      requestBody: { content: { application/json: { schema: *key } } }
      responses: &a-key { "200": { content: { application/json: { schema: *key } } } }
  /makers/{maker_id}/keys/{id}:
    get: { responses: *a-key }
    put: *write-key
    delete: {}
  /shelves:
    get: { responses: { "200": { content: { application/json: { schema: { type: array, items: &shelf { $ref: "#/components/schemas/Shelf" } } } } } } }
    post: &write-shelf
      requestBody: { content: { application/json: { schema: *shelf } } }
      responses: &a-shelf { "200": { content: { application/json: { schema: *shelf } } } }
  /shelves/{id}:
    get: { responses: *a-shelf }
    put: *write-shelf
    delete: {}
  /apis/shop.example.com/v1/tills:
    get: { responses: { "200": { content: { application/json: { schema: { properties: { items: { type: array, items: &till { $ref: "#/components/schemas/Till" } } } } } } } } }
    post:
      requestBody: { content: { application/json: { schema: *till } } }
      responses: &a-till { "200": { content: { application/json: { schema: *till } } } }
  /apis/shop.example.com/v1/tills/{name}:
    get:
      x-kubernetes-group-version-kind: { group: shop.example.com, version: v1, kind: Till }
      responses: *a-till
    patch: { requestBody: { content: { application/merge-patch+json: { schema: { type: object } } } } }
    delete: {}
components:
  schemas:
    Maker:
      required: [name, region]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        region: { type: string, writeOnly: true }
        home: { readOnly: true, properties: { region: { type: string } } }
        motto: { type: string }
        country: { type: string }
        tags: { type: array, items: { type: string } }
        legacy: { type: string }
    Toy:
      required: [name, maker_id]
      properties:
        id: { type: string, format: uuid, readOnly: true }
        state: { type: string, readOnly: true }
        name: { type: string }
        maker_id: { type: integer }
        maker_name: { type: string }
        colour: { type: string }
        min_age: { type: integer }
        max_age: { type: integer }
        labels: { type: object, additionalProperties: { type: string } }
        extras: { type: object, additionalProperties: { type: string } }
        box: { properties: { width: { type: integer } } }
        shelves: { type: array, items: { type: string } }
        hints: { type: string }
        batch: { type: string }
        wieght_unit: { type: string }
    Key:
      properties:
        name: { type: string }
        password: { type: string, writeOnly: true }
        material: { type: string, readOnly: true }
    Shelf:
      properties:
        id: { type: string, readOnly: true }
    Till:
      properties:
        metadata: { properties: { name: { type: string } } }
        spec: { properties: { lane: { type: integer } } }
        status: { properties: { cash: { type: number } } }
