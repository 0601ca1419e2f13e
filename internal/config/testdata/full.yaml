public_url: https://Countersign.example.com/
hold: 0s
approval_ttl: 1h30m
duplicate_window: 1m
key_ttl: 1.5d
retention: 7d1h
shutdown_grace: 5s
tls: {cert: cert.pem, key: /keys/key.pem}
trusted_proxies: [127.0.0.1, 10.1.2.3/8]
limits:
  request: 512KiB
  answer: 1.5 MiB
  depth: 50
  held_per_client: 5
  sign_ins_per_minute: 3
  calls_per_minute: 60
  store: 2GB
servers:
  files:
    command: npx
    args: [-y, ./docs, 007, 1.10, no, ""]
    env: {PORT: 8080}
    watch: true
    per_client: true
  "@acme/shop":
    url: http://127.0.0.1:9000/sse
    transport: sse
    headers: {Authorization: "Bearer ${SHOP_TOKEN}"}
    oauth: {client_id: id, client_secret: secret, scopes: [orders]}
    tools:
      charge:
        class: destructive
        idempotent: false
        require_key: true
        repeats: ask
        unknown_when: '(?i)try\s+later'
        identity: [ref]
        say: "charge {amount|cents} for {ref}"
        redact: [card.number]
        forward_key: {argument: request_id}
        verify:
          tool: find
          args:
            filter: {ref: args.ref, any: [key, "'paid'", 3]}
          happened: result.count > 0
          before: true
  tasks:
    api: https://tasks.example.com
    openapi: ./tasks.yaml
    forward_key: {header: Idempotency-Key}
    require_key: true
  old:
    url: ${NOT_SET}
    disabled: true
rules:
  - {client: "support-*", tool: "@acme/shop/charge", when: "args.amount <= 50", action: allow}
  - {tool: "@acme/*", when: "args.amount > 1000", action: ask, approvals: 2}
  - {tool: "*/move_*", action: deny, reason: Ask the docs team.}
  - {tool: old/anything, action: deny}
notify:
  - {webhook: "https://hooks.example.com/a", secret: whsec_c2VjcmV0}
  - {webhook: "https://hooks.example.com/b", secret: plain words}
  - {slack: "${SLACK_URL_NOT_SET:-https://slack.example.com/hook}"}
