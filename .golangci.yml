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
        foundations:
          files: ["**/reference/*.go", "**/sandbox/*.go", "**/internal/base/message/*.go"]
          allow: [judge/internal/base/testenv]
          list-mode: lax
          deny:
            - {pkg: judge/, desc: this package imports none of ours}
        testcases:
          files: ["**/testcases/*.go"]
          allow: [judge/reference, judge/testcases, judge/internal/base/testenv]
          list-mode: lax
          deny:
            - {pkg: judge/, desc: testcases builds on reference alone}
        values:
          files: ["**/internal/base/textfile/*.go", "**/internal/value/problem/*.go", "**/internal/value/job/*.go", "**/internal/format/roster/*.go"]
          allow: [judge/internal/base/message, judge/internal/base/textfile, judge/internal/value/problem$, judge/internal/value/job]
          list-mode: lax
          deny:
            - {pkg: judge/, desc: value types import only one another}
        grading-knows-no-boards:
          files: ["**/internal/judging/language/*.go", "**/internal/judging/grade/*.go", "**/internal/judging/explain/*.go", "!$test"]
          deny:
            - {pkg: judge/reference, desc: grading works for any problem}
            - {pkg: judge/testcases, desc: grading works for any problem}
            - {pkg: judge/internal/value/problem/, desc: grading works for any problem}
        workers-hold-no-database:
          files: ["**/internal/judging/language/**", "**/internal/value/problem/**", "**/internal/judging/catalog/**", "**/internal/judging/grade/**",
                  "**/internal/judging/explain/**", "**/internal/judging/worker/**", "**/internal/judging/importer/**", "**/internal/judging/cluster/**", "!$test"]
          deny:
            - {pkg: judge/internal/core/store, desc: a worker gets everything from its queue}
            - {pkg: judge/internal/app, desc: a worker gets everything from its queue}
            - {pkg: judge/web, desc: a worker gets everything from its queue}
        store:
          files: ["**/internal/core/store/**"]
          deny:
            - {pkg: judge/internal/app, desc: the store is below the use cases}
            - {pkg: judge/web, desc: the store is below the use cases}
        web:
          files: ["**/web/**", "!$test"]
          deny:
            - {pkg: judge/internal/core/store, desc: "pages go through app, where authorisation lives"}
            - {pkg: judge/sandbox, desc: pages run nothing}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [judge]
