"""Lowering: rewriting a schema with only the constructs that a target supports.

The words used in this package:

source      the schema as its author wrote it, normalised
sent        the lowered schema, which the vendor receives
codec       maps a call's arguments between the two
hint        a sentence added to a description, in place of a keyword that cannot be sent
restricted  a target that needs every value typed and every key named, such as a strict mode
permissive  any other target
obstacle    a part of the source that the target cannot express
"""
