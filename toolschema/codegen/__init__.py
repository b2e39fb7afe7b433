"""Generating source code from a conversion."""
