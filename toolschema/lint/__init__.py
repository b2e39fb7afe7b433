"""The rule engine, suppression and fixes."""
