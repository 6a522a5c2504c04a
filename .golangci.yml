version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, rowserrcheck, unconvert, unparam, wastedassign]
  settings:
    misspell:
      ignore-rules: [negilible]
  exclusions:
    presets: [std-error-handling]
