# Unions of every sort, and fields whose names are alike.
openapi: 3.1.0
info: {title: Post Office, version: "1"}
paths:
  /parcels:
    get:
      responses:
        "200": {content: {application/json: {schema: {type: array, items: &parcel {$ref: "#/components/schemas/Parcel"}}}}}
    post: &write
      requestBody: &body {content: {application/json: {schema: *parcel}}}
      responses: &reply {"200": *body}
  /parcels/{id}:
    get: {responses: *reply}
    patch: *write
    delete: {responses: {"204": {}}}
  /notices:
    get:
      responses:
        "200": {content: {application/json: {schema: {type: array, items: &notice {$ref: "#/components/schemas/Notice"}}}}}
    post:
      requestBody: &notice-body {content: {application/json: {schema: *notice}}}
      responses: &notice-reply {"200": *notice-body}
  /notices/{id}:
    get: {responses: *notice-reply}
    delete: {responses: {"204": {}}}
  # A request names things by a number or a slug, where replies have them in full.
  /vans:
    post:
      requestBody:
        content:
          application/json:
            schema:
              required: [model, trailer]
              properties:
                model: &slug {oneOf: [{type: string}, {type: integer}]}
                trailer: {required: [model], properties: {model: *slug}}
      responses: &van-reply
        "200":
          content:
            application/json:
              schema:
                properties:
                  id: {type: string}
                  model: &model {properties: {id: {type: integer}}}
                  trailer: {properties: {model: *model}}
  /vans/{id}:
    get: {responses: *van-reply}
    delete: {responses: {"204": {}}}
components:
  schemas:
    Parcel:
      required: [name, target]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        target: {$ref: "#/components/schemas/Target"}
        stops:
          type: array
          items: {$ref: "#/components/schemas/Target"}
        stamps:
          type: array
          items: {anyOf: [{type: string}, {type: integer}]}
        contact:
          anyOf:
          - {required: [mail], properties: {mail: {type: string}}}
          - {required: [phone], properties: {phone: {type: string}}}
        size+: {type: integer}
        size: {type: integer}
        is_fragile: {type: boolean}
        isFragile: {type: boolean}
        votes:
          readOnly: true
          properties: {"+1": {type: integer}, "-1": {type: integer}}
    Target:
      required: [type]
      properties:
        type: {type: string, enum: [house, locker]}
      discriminator:
        propertyName: type
        mapping: {house: "#/components/schemas/House", locker: "#/components/schemas/Locker"}
    House:
      allOf:
      - $ref: "#/components/schemas/Target"
      - required: [postcode]
        properties:
          postcode: {type: string, pattern: "^[0-9]{5}$"}
          floor: {type: integer}
    Locker:
      allOf:
      - $ref: "#/components/schemas/Target"
      - required: [bay]
        properties:
          bay: {oneOf: [{type: integer}, {type: string}]}
    Notice:
      required: [name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
      oneOf:
      - required: [layout]
        properties:
          layout: {}
          copies: {type: integer}
      - required: [text]
        properties:
          text: {type: string}
          description: {type: string}
          password: {type: string}
