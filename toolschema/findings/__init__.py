"""What lint and convert have to say, and where."""
