"""A project on disk: its config, discovery, sync and build. Nothing here prints."""
