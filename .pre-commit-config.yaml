# These run the checkout's own code, so commit with the development environment active.
repos:
  - repo: local
    hooks:
      - id: toolschema-lint
        name: toolschema lint
        entry: toolschema lint --hook
        language: system
        files: '(?i)(^|/)(([^/]*[._-])?tools?|tools/.+)\.(ya?ml|jsonl?)$'
        # These are bad on purpose.
        exclude: ^fixtures/(flawed\.tools\.yaml$|cases/)
        require_serial: true
      - id: toolschema-build
        name: toolschema build
        entry: toolschema build --hook --config fixtures/toolschema.toml
        language: system
        pass_filenames: false
        always_run: true
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types: [python]
