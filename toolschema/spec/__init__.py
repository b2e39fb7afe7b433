"""Tools, and reading them from a document in any vendor's envelope."""
