"""Rules about how a tool or a tool set is designed."""
