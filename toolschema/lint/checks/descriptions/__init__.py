"""Rules about what names and descriptions tell a model."""
