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
          files: ["!**/internal/cluster/**", "!$test"]
          deny:
            - {pkg: github.com/nats-io, desc: only internal/cluster speaks NATS}
        sql-only-in-store:
          files: ["!**/internal/store/**", "!$test"]
          deny:
            - {pkg: github.com/mattn/go-sqlite3, desc: all SQL lives in internal/store}
            - {pkg: database/sql, desc: all SQL lives in internal/store}
        foundations:
          files: ["**/reference/*.go", "**/sandbox/*.go", "**/internal/message/*.go"]
          allow: [judge/internal/testenv]
          list-mode: lax
          deny:
            - {pkg: judge/, desc: this package imports none of ours}
        testcases:
          files: ["**/testcases/*.go"]
          allow: [judge/reference, judge/testcases, judge/internal/testenv]
          list-mode: lax
          deny:
            - {pkg: judge/, desc: testcases builds on reference alone}
        values:
          files: ["**/internal/textfile/*.go", "**/internal/problem/*.go", "**/internal/job/*.go", "**/internal/course/*.go"]
          allow: [judge/internal/message, judge/internal/textfile, judge/internal/problem$, judge/internal/job]
          list-mode: lax
          deny:
            - {pkg: judge/, desc: value types import only one another}
        grading-knows-no-boards:
          files: ["**/internal/language/*.go", "**/internal/grade/*.go", "**/internal/explain/*.go", "!$test"]
          deny:
            - {pkg: judge/reference, desc: grading works for any problem}
            - {pkg: judge/testcases, desc: grading works for any problem}
            - {pkg: judge/internal/problem/, desc: grading works for any problem}
        workers-hold-no-database:
          files: ["**/internal/language/**", "**/internal/problem/**", "**/internal/catalog/**", "**/internal/grade/**",
                  "**/internal/explain/**", "**/internal/worker/**", "**/internal/examine/**", "**/internal/cluster/**", "!$test"]
          deny:
            - {pkg: judge/internal/store, desc: a worker gets everything from its queue}
            - {pkg: judge/internal/app, desc: a worker gets everything from its queue}
            - {pkg: judge/web, desc: a worker gets everything from its queue}
        store:
          files: ["**/internal/store/**"]
          deny:
            - {pkg: judge/internal/app, desc: the store is below the use cases}
            - {pkg: judge/web, desc: the store is below the use cases}
        web:
          files: ["**/web/**", "!$test"]
          deny:
            - {pkg: judge/internal/store, desc: "pages go through app, where authorisation lives"}
            - {pkg: judge/sandbox, desc: pages run nothing}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [judge]
