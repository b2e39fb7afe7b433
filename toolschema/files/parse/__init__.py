"""Parsing JSON and YAML text into values and their positions."""
