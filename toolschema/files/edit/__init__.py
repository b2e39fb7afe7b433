"""Editing a file's text, so that comments and layout stay."""
