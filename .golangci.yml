version: "2"

run:
  build-tags: [integration]
  timeout: 15m

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, nilerr, nolintlint, revive, unconvert, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check, disable-checks-on-methods]
        - name: package-comments
        - name: context-as-argument
          arguments: [{allow-types-before: "*testing.T,testing.TB,*testing.B"}]
        - name: receiver-naming
        - name: unreachable-code
    staticcheck:
      # Errors are often whole sentences for people.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
    # Imports run one way: ui -> core -> optimizers, agents, sandbox; agents -> sandbox.
    depguard:
      rules:
        only-ui-imports-fyne:
          files: ["$all", "!${config-path}/ui/**", "!${config-path}/main.go", "!${config-path}/main_test.go"]
          deny:
            - {pkg: fyne.io, desc: only ui may import Fyne}
            - {pkg: cultivar/ui, desc: nothing below ui may import it}
        commands-need-no-window:
          files: ["${config-path}/ui/cli/**"]
          deny:
            - {pkg: fyne.io, desc: the commands must build without a window}
            - {pkg: cultivar/ui$, desc: the commands must build without a window}
        below-core:
          files: ["${config-path}/agents/**", "${config-path}/sandbox/**", "${config-path}/optimizers/**"]
          deny:
            - {pkg: cultivar/core, desc: core imports these and not the reverse}
        agents-import-only-sandbox:
          files: ["${config-path}/agents/**"]
          deny:
            - {pkg: cultivar/optimizers, desc: agents may import only sandbox}
        sandbox-stands-alone:
          files: ["${config-path}/sandbox/**"]
          deny:
            - {pkg: cultivar/agents, desc: sandbox imports nothing of the project}
            - {pkg: cultivar/optimizers, desc: sandbox imports nothing of the project}
        optimizers-are-pure:
          files: ["${config-path}/optimizers/*.go", "!$test"]
          deny:
            - {pkg: cultivar/agents, desc: optimizers are pure}
            - {pkg: cultivar/sandbox, desc: optimizers are pure}
            - {pkg: os, desc: optimizers use no files or processes}
            - {pkg: time, desc: optimizers use no clocks}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [cultivar]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
