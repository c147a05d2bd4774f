# One resource for each way in which a call is made.
openapi: 3.0.3
info: {title: Shop, version: '1'}
paths:
  # An update holds the version under another name, and a page names the next one's number.
  /kites:
    get:
      parameters: [{name: page, in: query, schema: {type: integer}}]
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/KitePage'}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Kite'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Kite'}}}}}
  /kites/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Kite'}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/KiteChange'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Kite'}}}}}
    delete:
      responses: {'204': {description: OK}}
  # A PUT needs a text and a secret that no reply shows.
  /locks:
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Lock'}}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/LockInput'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Lock'}}}}}
  /locks/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Lock'}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/LockInput'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Lock'}}}}}
    delete:
      responses: {'204': {description: OK}}
  # The name is in the path and in the body.
  /drums/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Drum'}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Drum'}}}}
      responses: {'204': {description: OK}}
    delete:
      responses: {'204': {description: OK}}
  # Forms with brackets, and the last ID as the cursor.
  /balls:
    get:
      parameters: [{name: starting_after, in: query, schema: {type: string}}]
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/BallPage'}}}}}
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            encoding: {size: {style: deepObject, explode: true}}
            schema: {$ref: '#/components/schemas/BallInput'}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Ball'}}}}}
  /balls/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Ball'}}}}}
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            encoding: {size: {style: deepObject, explode: true}}
            schema: {$ref: '#/components/schemas/BallInput'}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Ball'}}}}}
    delete:
      responses: {'204': {description: OK}}
  # A format in the path, a parent in the query, plain forms, and a link to the next page.
  /dolls.json:
    get:
      parameters: [{name: site_id, in: query, required: true, schema: {type: string}}]
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/DollPage'}}}}}
    post:
      parameters: [{name: site_id, in: query, required: true, schema: {type: string}}]
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Doll'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Doll'}}}}}
  /dolls/{id}.json:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Doll'}}}}}
    post:
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {$ref: '#/components/schemas/Doll'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Doll'}}}}}
    delete:
      responses: {'204': {description: OK}}
  # All but a PATCH have the fields under `properties`.
  /boats:
    get:
      parameters: [{name: first, in: query, schema: {type: integer}}, {name: max, in: query, schema: {type: integer}}]
      responses: {'200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Boat'}}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Boat'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Boat'}}}}}
  /boats/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Boat'}}}}}
    patch:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/BoatFields'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Boat'}}}}}
    delete:
      responses: {'204': {description: OK}}
  # A create answers with no body, an update needs what nothing has, and no reply has the cursor.
  /yoyos:
    get:
      parameters: [{name: page_token, in: query, schema: {type: string}}]
      responses: {'200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Yoyo'}}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Yoyo'}}}}
      responses: {'204': {description: OK}}
  /yoyos/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Yoyo'}}}}}
    put:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/YoyoChange'}}}}
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Yoyo'}}}}}
    delete:
      responses: {'204': {description: OK}}
  # Replies wrap and respell the fields, a listing has levels, and writes need a version in their query.
  /letters:
    get:
      parameters: [{name: depth, in: query, schema: {type: integer, default: 0}}]
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/LetterPage'}}}}}
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/LetterInput'}}}}
      responses: {'201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Letter'}}}}}
  /letters/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Letter'}}}}}
    put:
      parameters: [{name: version, in: query, required: true, schema: {type: integer}}]
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/LetterInput'}}}}
      responses: {'204': {description: OK}}
    delete:
      parameters: [{name: checksum, in: query, required: true, schema: {type: string}}]
      responses: {'204': {description: OK}}
  # A create has the name in its query.
  /flutes:
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Flute'}}}}}}
    post:
      parameters: [{name: name, in: query, required: true, schema: {type: string}}]
      requestBody: {content: {application/json: {schema: {properties: {colour: {type: string}}}}}}
      responses: {'201': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Flute'}}}}}
  /flutes/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get:
      responses: {'200': {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Flute'}}}}}
    delete:
      responses: {'204': {description: OK}}
components:
  schemas:
    Kite:
      required: [name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        version: {type: integer, readOnly: true}
    KiteChange:
      required: [currentVersion]
      properties:
        currentVersion: {type: integer}
        name: {type: string}
    KitePage:
      properties:
        results: {type: array, items: {$ref: '#/components/schemas/Kite'}}
        pagination: {properties: {next: {type: integer}}}
    Lock:
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        colour: {type: string}
    LockInput:
      required: [name, motto, password]
      properties:
        name: {type: string}
        colour: {type: string}
        motto: {type: string}
        password: {type: string}
    Drum:
      required: [name]
      properties:
        name: {type: string}
        size: {type: integer}
    Ball:
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        size: {properties: {width: {type: integer}, height: {type: integer}}}
    BallInput:
      properties:
        name: {type: string}
        size: {properties: {width: {type: integer}, height: {type: integer}}}
    BallPage:
      properties:
        data: {type: array, items: {$ref: '#/components/schemas/Ball'}}
        has_more: {type: boolean}
    Doll:
      required: [name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        hats: {type: array, items: {type: string}}
    DollPage:
      properties:
        dolls: {type: array, items: {$ref: '#/components/schemas/Doll'}}
        next_page_uri: {type: string}
    Boat:
      required: [properties]
      properties:
        id: {type: string, readOnly: true}
        properties: {$ref: '#/components/schemas/BoatFields'}
    BoatFields:
      required: [name]
      properties:
        name: {type: string}
        length: {type: integer}
    Yoyo:
      required: [name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
    YoyoChange:
      required: [reason]
      properties:
        name: {type: string}
        reason: {type: string}
    Letter:
      properties:
        id: {type: string, readOnly: true}
        checksum: {type: string}
        Version: {properties: {index: {type: integer}}}
        spec: {properties: {send_to: {type: string}, page_count: {type: integer}}}
    LetterInput:
      required: [SendTo]
      properties:
        SendTo: {type: string}
        PageCount: {type: integer}
    LetterPage:
      properties:
        messages: {type: array, items: {$ref: '#/components/schemas/Letter'}}
    Flute:
      properties:
        id: {type: string, readOnly: true}
        name: {type: string}
        colour: {type: string}
