# An API in the style of cloudscale.ch's load balancers, written for these tests. It is not the vendor's own document.
openapi: 3.1.0
info: { title: Cloudscale API, version: "1" }
servers: [{ url: "https://api.example.com/v1" }]
security: [{ token: [] }]
paths:
  /load-balancers:
    get:
      responses:
        "200": { description: All, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/LoadBalancer" } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/LoadBalancerCreate" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/LoadBalancer" } } } }
  /load-balancers/{uuid}:
    parameters:
      - { name: uuid, in: path, required: true, schema: { type: string } }
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/LoadBalancer" } } } }
    patch:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/LoadBalancerUpdate" } } } }
      responses: { "204": { description: Changed } }
    delete:
      responses: { "204": { description: Deleted } }
  /load-balancers/pools:
    get:
      responses:
        "200": { description: All, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Pool" } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/PoolCreate" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/Pool" } } } }
  /load-balancers/pools/{uuid}:
    parameters:
      - { name: uuid, in: path, required: true, schema: { type: string } }
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/Pool" } } } }
    patch:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/PoolUpdate" } } } }
      responses: { "204": { description: Changed } }
    delete:
      responses: { "204": { description: Deleted } }
  /load-balancers/pools/{pool}/members:
    parameters: [{ name: pool, in: path, required: true, schema: { type: string } }]
    get:
      responses:
        "200": { description: All, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Member" } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/MemberCreate" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/Member" } } } }
  /load-balancers/pools/{pool}/members/{uuid}:
    parameters:
      - { name: pool, in: path, required: true, schema: { type: string } }
      - { name: uuid, in: path, required: true, schema: { type: string } }
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/Member" } } } }
    patch:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/MemberUpdate" } } } }
      responses: { "204": { description: Changed } }
    delete:
      responses: { "204": { description: Deleted } }
  /load-balancers/listeners:
    get:
      responses:
        "200": { description: All, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Listener" } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/ListenerCreate" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/Listener" } } } }
  /load-balancers/listeners/{uuid}:
    parameters:
      - { name: uuid, in: path, required: true, schema: { type: string } }
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/Listener" } } } }
    patch:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/ListenerUpdate" } } } }
      responses: { "204": { description: Changed } }
    delete:
      responses: { "204": { description: Deleted } }
  /load-balancers/health-monitors:
    get:
      responses:
        "200": { description: All, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/HealthMonitor" } } } } }
    post:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/HealthMonitorCreate" } } } }
      responses:
        "201": { description: Made, content: { application/json: { schema: { $ref: "#/components/schemas/HealthMonitor" } } } }
  /load-balancers/health-monitors/{uuid}:
    parameters:
      - { name: uuid, in: path, required: true, schema: { type: string } }
    get:
      responses:
        "200": { description: One, content: { application/json: { schema: { $ref: "#/components/schemas/HealthMonitor" } } } }
    patch:
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/HealthMonitorUpdate" } } } }
      responses: { "204": { description: Changed } }
    delete:
      responses: { "204": { description: Deleted } }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  schemas:
    Tagged:
      properties:
        tags: { type: object, additionalProperties: { type: string }, description: Keys and values of your own. }
    Named:
      allOf: [{ $ref: "#/components/schemas/Tagged" }]
      properties:
        name: { type: string, description: A name for people. }
    Stored:
      properties:
        uuid: { type: string, format: uuid }
        href: { type: string, description: Its own URL. }
        created_at: { type: string, format: date-time }
    Link:
      properties: { href: { type: string }, uuid: { type: string }, name: { type: string } }
    Slug:
      properties: { slug: { type: string }, name: { type: string } }
    Port: { type: integer, minimum: 1, maximum: 65535 }

    LoadBalancerUpdate:
      allOf: [{ $ref: "#/components/schemas/Named" }]
    LoadBalancerCreate:
      allOf: [{ $ref: "#/components/schemas/LoadBalancerUpdate" }]
      required: [name, flavor, zone]
      properties:
        flavor: { type: string, description: Its size., examples: [lb-standard] }
        zone: { type: string, description: Where it runs., examples: [lpg1] }
        vip_addresses: { type: array, items: { properties: { address: { type: string }, subnet: { type: string } } } }
    LoadBalancer:
      description: An address whose traffic is spread over pools of servers.
      allOf: [{ $ref: "#/components/schemas/LoadBalancerUpdate" }, { $ref: "#/components/schemas/Stored" }]
      properties:
        flavor: { $ref: "#/components/schemas/Slug" }
        zone: { $ref: "#/components/schemas/Slug" }
        status: { type: string, description: It is ready when this is `running`. }
        vip_addresses:
          type: array
          items: { properties: { address: { type: string }, subnet: { $ref: "#/components/schemas/Link" }, version: { type: integer } } }

    PoolUpdate:
      allOf: [{ $ref: "#/components/schemas/Named" }]
    PoolCreate:
      allOf: [{ $ref: "#/components/schemas/PoolUpdate" }]
      required: [name, load_balancer, algorithm, protocol]
      properties:
        load_balancer: { type: string, format: uuid, description: The load balancer that has the pool. }
        algorithm: { type: string, enum: [round_robin, least_connections, source_ip] }
        protocol: { type: string, enum: [tcp, proxy, proxyv2] }
    Pool:
      description: The servers that share the traffic of some listeners.
      allOf: [{ $ref: "#/components/schemas/PoolUpdate" }, { $ref: "#/components/schemas/Stored" }]
      properties:
        load_balancer: { $ref: "#/components/schemas/Link" }
        algorithm: { type: string }
        protocol: { type: string }

    MemberUpdate:
      allOf: [{ $ref: "#/components/schemas/Named" }]
      properties:
        enabled: { type: boolean, default: true }
    MemberCreate:
      allOf: [{ $ref: "#/components/schemas/MemberUpdate" }]
      required: [name, protocol_port, address, subnet]
      properties:
        protocol_port: { $ref: "#/components/schemas/Port" }
        monitor_port: { oneOf: [{ $ref: "#/components/schemas/Port" }, { type: "null" }] }
        address: { type: string, format: ipv4 }
        subnet: { type: string, format: uuid, description: The subnet that the address is in. }
    Member:
      description: One server of a pool.
      allOf: [{ $ref: "#/components/schemas/MemberUpdate" }, { $ref: "#/components/schemas/Stored" }]
      properties:
        protocol_port: { $ref: "#/components/schemas/Port" }
        monitor_port: { type: [integer, "null"] }
        address: { type: string }
        subnet: { $ref: "#/components/schemas/Link" }
        pool: { $ref: "#/components/schemas/Link" }
        load_balancer: { $ref: "#/components/schemas/Link" }
        monitor_status: { type: string }

    ListenerUpdate:
      allOf: [{ $ref: "#/components/schemas/Named" }]
      properties:
        protocol_port: { $ref: "#/components/schemas/Port" }
        allowed_cidrs: { type: array, items: { type: string, format: cidr } }
        timeout_client_data_ms: { type: integer, minimum: 1, default: 50000 }
        timeout_member_connect_ms: { type: integer, minimum: 1, default: 5000 }
        timeout_member_data_ms: { type: integer, minimum: 1, default: 50000 }
    ListenerCreate:
      allOf: [{ $ref: "#/components/schemas/ListenerUpdate" }]
      required: [name, pool, protocol, protocol_port]
      properties:
        pool: { type: string, format: uuid, description: The pool that gets the connections. }
        protocol: { type: string, enum: [tcp] }
    Listener:
      description: A port on which a load balancer takes connections.
      allOf: [{ $ref: "#/components/schemas/ListenerUpdate" }, { $ref: "#/components/schemas/Stored" }]
      properties:
        pool: { $ref: "#/components/schemas/Link" }
        protocol: { type: string }
        load_balancer: { $ref: "#/components/schemas/Link" }

    HealthMonitorUpdate:
      allOf: [{ $ref: "#/components/schemas/Tagged" }]
      properties:
        delay_s: { type: integer, minimum: 1, default: 2 }
        timeout_s: { type: integer, minimum: 1, default: 1 }
        up_threshold: { type: integer, minimum: 1, default: 2 }
        down_threshold: { type: integer, minimum: 1, default: 3 }
        http:
          type: [object, "null"]
          properties:
            expected_codes: { type: array, items: { type: string } }
            method: { type: string, enum: [GET, HEAD, POST] }
            url_path: { type: string }
            version: { type: string, enum: ["1.0", "1.1"] }
            host: { type: string, format: hostname }
    HealthMonitorCreate:
      allOf: [{ $ref: "#/components/schemas/HealthMonitorUpdate" }]
      required: [pool, type]
      properties:
        pool: { type: string, format: uuid, description: The pool whose servers are checked. }
        type: { type: string, enum: [http, https, ping, tcp, tls-hello] }
    HealthMonitor:
      description: The check by which a pool's servers count as up.
      allOf: [{ $ref: "#/components/schemas/HealthMonitorUpdate" }, { $ref: "#/components/schemas/Stored" }]
      properties:
        pool: { $ref: "#/components/schemas/Link" }
        type: { type: string }
        load_balancer: { $ref: "#/components/schemas/Link" }
