version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - gosec
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true
    depguard:
      rules:
        pure:
          files: ["**/internal/policy/*", "**/internal/narrate/*", "**/internal/redact/*", "**/internal/rawjson/*", "!$test"]
          deny:
            - {pkg: countersign/models, desc: "values in, values out"}
            - {pkg: net/http, desc: "values in, values out"}
        views:
          files: ["**/web/*", "!$test"]
          deny:
            - {pkg: github.com/labstack/echo, desc: pages are given view structs}
            - {pkg: gorm.io, desc: pages are given view structs}
        operations:
          files: ["**/internal/operations/*", "!$test"]
          deny:
            - {pkg: countersign/approvals, desc: approvals imports operations}
            - {pkg: countersign/internal/reconcile, desc: reconcile imports operations}
            - {pkg: countersign/internal/gateway, desc: a call goes from gateway to operations to upstream}
            - {pkg: countersign/internal/upstream/, desc: operations knows no protocol}
            - {pkg: github.com/modelcontextprotocol, desc: operations knows no protocol}
        upstream:
          files: ["**/internal/upstream/**", "!$test"]
          deny:
            - {pkg: countersign/internal/operations, desc: a call goes from gateway to operations to upstream}
            - {pkg: countersign/internal/gateway, desc: a call goes from gateway to operations to upstream}
  exclusions:
    presets: [std-error-handling, common-false-positives]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [countersign]
