"""Text analysis of names and descriptions, for the description and design rules."""
