"""What the terminal, Markdown and HTML formats share."""
