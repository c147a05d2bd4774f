# How other people use PowerDNS. tests/e2e/sweeping/neighbours.yaml explains the keys.

Zone:
  own:
    rrsets: [{type: SOA}]
  spec:
    nameservers: [ns.example.net.]
    rrsets:
      - {name: a.zone-drift.example.com., type: A, ttl: 60, records: [{content: 192.0.2.1}]}
      - {name: b.zone-drift.example.com., type: A, ttl: 60, records: [{content: 192.0.2.1}]}
  edit:
    account: edited
    rrsets:
      - {name: a.zone-drift.example.com., type: A, ttl: 90, records: [{content: 192.0.2.2}]}
  adds:
    masterTSIGKeyIDs: [{call: "PUT servers/localhost/zones/{id}", body: {master_tsig_key_ids: [theirs.]}}]
    slaveTSIGKeyIDs: [{call: "PUT servers/localhost/zones/{id}", body: {slave_tsig_key_ids: [theirs.]}}]
    rrsets:
      - call: &patch "PATCH servers/localhost/zones/{id}"
        body: &theirs
          rrsets: [{changetype: REPLACE, name: "b.{id}", type: TXT, ttl: 60, records: [{content: '"{stranger}"'}]}]
  drifts:
    rrsets:
      - call: *patch
        body: {rrsets: [{changetype: REPLACE, name: "www.{id}", type: A, ttl: 5, records: [{content: 192.0.2.99}]}]}
  children:
    record set:
      - {call: *patch, body: *theirs, item: &zone "servers/localhost/zones/{id}", shows: "{stranger}"}
    name server:
      - {call: "GET servers/localhost/zones/{id}", item: *zone, shows: ns.example.net.}
    DNSSEC key:
      - {call: "POST servers/localhost/zones/{id}/cryptokeys", body: {keytype: csk}}
  taken:
    record set: &part It is a part of the zone
    name server: *part
    DNSSEC key: *part
TSIGKey:
  secrets: [key]
Cryptokey:
  secrets: [privatekey]
