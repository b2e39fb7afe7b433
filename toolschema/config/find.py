"""Finding the config that applies. Nothing slow is imported unless there is one."""

from pathlib import Path

from toolschema.config.model import Config


def find_config(named: Path | None = None) -> Config:
    return Config()
