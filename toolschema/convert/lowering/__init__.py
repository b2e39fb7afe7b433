"""Lowering: rewriting a schema with only the constructs that a target supports."""
