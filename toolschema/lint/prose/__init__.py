"""Reading names and descriptions, for the rules that judge them."""
