version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - funlen
    - gocognit
    - gocritic
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
  settings:
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        echo-only-in-web:
          files: ["!**/web/**"]
          deny:
            - {pkg: github.com/labstack/echo, desc: only web speaks HTTP through echo}
        nats-only-in-cluster:
          files: ["!**/internal/judging/cluster/**", "!$test"]
          deny:
            - {pkg: github.com/nats-io, desc: only internal/judging/cluster speaks NATS}
        sql-only-in-store:
          files: ["!**/internal/core/store/**", "!$test"]
          deny:
            - {pkg: github.com/mattn/go-sqlite3, desc: all SQL lives in internal/core/store}
            - {pkg: database/sql, desc: all SQL lives in internal/core/store}
        # The floors, from the lowest up. Each imports only itself and those beneath it: see docs/architecture.md.
        foundations:
          files: ["**/reference/*.go", "**/sandbox/*.go"]
          list-mode: lax
          allow: [judge/internal/base/testenv]
          deny:
            - {pkg: judge/, desc: "this package imports none of ours"}
        testcases:
          files: ["**/testcases/*.go"]
          list-mode: lax
          allow: [judge/reference, judge/testcases, judge/internal/base/resemblance, judge/internal/base/testenv]
          deny:
            - {pkg: judge/, desc: "testcases builds on reference and the matcher alone"}
        base:
          files: ["**/internal/base/**", "!$test"]
          list-mode: lax
          allow: [judge/internal/base/]
          deny:
            - {pkg: judge/, desc: "base knows nothing of judging"}
        value:
          files: ["**/internal/value/**", "!$test"]
          list-mode: lax
          allow: [judge/internal/base/, judge/internal/value/]
          deny:
            - {pkg: judge/, desc: "values import only base and one another"}
        format:
          files: ["**/internal/format/**", "!$test"]
          list-mode: lax
          allow: [judge/internal/base/, judge/internal/value/, judge/internal/format/]
          deny:
            - {pkg: judge/, desc: "file formats read into values, and run nothing"}
        judging:
          files: ["**/internal/judging/**", "!$test"]
          deny:
            - {pkg: judge/internal/core/, desc: a worker holds no database and gets everything from its queue}
            - {pkg: judge/internal/service/, desc: a worker holds no database and gets everything from its queue}
            - {pkg: judge/internal/app, desc: a worker holds no database and gets everything from its queue}
            - {pkg: judge/web, desc: a worker holds no database and gets everything from its queue}
        core:
          files: ["**/internal/core/**", "!$test"]
          deny:
            - {pkg: judge/internal/service/, desc: core is beneath the services}
            - {pkg: judge/internal/app, desc: core is beneath the services}
            - {pkg: judge/web, desc: core is beneath the services}
        service:
          files: ["**/internal/service/**", "!$test"]
          list-mode: lax
          allow: [judge/internal/service/account, judge/internal/service/authoring, judge/internal/service/lti/protocol]
          deny:
            - {pkg: judge/internal/service/, desc: what several services need belongs in core}
            - {pkg: judge/internal/app, desc: a service is given what it needs by app}
            - {pkg: judge/web, desc: a service knows nothing of pages}
        web:
          files: ["**/web/**", "!$test"]
          deny:
            - {pkg: judge/sandbox, desc: pages run nothing}
            - {pkg: judge/internal/judging/grade, desc: pages run nothing}
        grading-works-for-any-problem:
          files: ["**/internal/judging/language/*.go", "**/internal/judging/grade/*.go", "**/internal/judging/explain/*.go", "!$test"]
          deny:
            - {pkg: judge/reference, desc: grading knows no kind of problem}
            - {pkg: judge/testcases, desc: grading knows no kind of problem}
            - {pkg: judge/internal/judging/expansion, desc: grading knows no kind of problem}
            - {pkg: judge/internal/judging/custom, desc: grading knows no kind of problem}
            - {pkg: judge/internal/judging/catalog, desc: grading knows no kind of problem}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [judge]
