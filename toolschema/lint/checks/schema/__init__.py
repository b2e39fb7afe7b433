"""Rules about mistakes in a spec, whatever its target."""
