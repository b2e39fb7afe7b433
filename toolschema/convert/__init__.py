"""One recursive lowering of a normalised schema to what a target accepts."""
