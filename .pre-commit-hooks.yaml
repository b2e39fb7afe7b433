- id: toolschema-sync
  name: toolschema sync
  description: Keep the specs of local sources in step with their code. Contacts no remote source.
  entry: toolschema sync --hook
  language: python
  # It gets every changed file, since the config says which ones a source is made from.
  require_serial: true

- id: toolschema-lint
  name: toolschema lint
  description: Find what a model or a vendor will trip on in LLM tool definitions.
  entry: toolschema lint --hook
  language: python
  # tools.yaml, support.tools.json, search_tool.yml, and all in a tools/ folder.
  files: '(?i)(^|/)(([^/]*[._-])?tools?|tools/.+)\.(ya?ml|jsonl?)$'
  # Files of one set must reach one process.
  require_serial: true

- id: toolschema-build
  name: toolschema build
  description: Keep the vendor files that the config names in step with the spec.
  entry: toolschema build --hook
  language: python
  pass_filenames: false
  always_run: true
