"""The linter: its engine, rules, fixes, baselines and output formats."""
