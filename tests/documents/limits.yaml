# Limits and names that an API server does not take as they are, and fields whose tests are hard to get right.
# The property test builds and installs this crate as its seed 1.
openapi: 3.0.3
info: { title: Limits, version: "1" }
paths:
  /gauges:
    get: { parameters: [{ name: starting_after, in: query }], responses: { "200": { content: { application/json: { schema: { type: array, items: &gauge { $ref: "#/components/schemas/Gauge" } } } } } } }
    post: { requestBody: &one_gauge { content: { application/json: { schema: *gauge } } }, responses: { "201": *one_gauge } }
  /gauges/{id}:
    get: { responses: { "200": *one_gauge } }
    delete: { responses: { "204": {} } }
  /gauge-lists:
    get: { responses: { "200": { content: { application/json: { schema: { type: array, items: &list { $ref: "#/components/schemas/GaugeList" } } } } } } }
    post: { requestBody: &one_list { content: { application/json: { schema: *list } } }, responses: { "201": *one_list } }
  /gauge-lists/{name}:
    get: { responses: { "200": *one_list } }
    patch: { parameters: &version [{ name: version, in: query, required: true, schema: { type: integer } }], requestBody: *one_list, responses: { "200": *one_list } }
    delete: { parameters: *version, responses: { "204": {} } }
components:
  schemas:
    Gauge:
      description: "[Click](javascript:alert(1))"
      required: [largest, repeated, host]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        largest: { type: integer, minimum: -9223372036854775808, maximum: 9223372036854775807 }
        repeated: { type: string, pattern: "^[a-z]{1,2048}$" }
        host: { type: string, format: hostname, example: web-1 }
        endless: { type: string, maxLength: 2147483647 }
        anything: {}
        things: { type: array, items: {} }
        the password: { type: string }
    GaugeList:
      required: [name]
      properties:
        name: { type: string, format: email }
        size: { type: integer }
        version: { readOnly: true, properties: { index: { type: integer } } }
        url: { type: string }
        headers: { additionalProperties: { type: string } }
        # The status screens this pair, and with it the `key` inside.
        setting:
          properties:
            name: { type: string }
            value: { type: string }
            steps: { type: array, items: { required: [key], properties: { op: { type: string }, key: { type: string } } } }
