"""The rule book: one page for each rule, and what each vendor accepts."""
