version: "2"
run:
  tests: true
formatters:
  enable: [goimports]
  settings:
    goimports:
      local-prefixes: [github.com/hearsay/hearsay]
linters:
  default: standard
  disable: [govet] # make lint runs go vet itself
  enable: [errorlint, misspell, nilerr, rowserrcheck, unconvert, unparam, wastedassign]
  settings:
    staticcheck:
      # These two are matters of taste: one would drop the embedded names that tell a figure's two Starts apart.
      checks: [all, -QF1001, -QF1008]
    misspell:
      ignore-rules: [negilible]
  exclusions:
    presets: [std-error-handling]
