"""What each vendor gets, and what it costs."""
