"""Reading, editing and writing JSON, YAML and TOML files."""
