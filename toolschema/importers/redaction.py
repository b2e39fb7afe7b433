"""Keeps the keys in a command line, a URL or a header out of error messages."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from toolschema.errors import InputError

_MAX_MESSAGE_LENGTH = 300
_SHORTEST_SECRET = 4
_FILE_NAME = r"[\w./\\-]+\.(py|[cm]?js|ts|jar|sh|json|ya?ml|toml)"
# The segments of a path that say what an endpoint is. Any other may be a key.
_PLAIN_SEGMENT = r"|mcp|sse|api|v\d{1,2}"


def url_label(url: str) -> str:
    """A URL as errors name it: no user or query, and `...` for a segment that may be a key."""
    try:
        parts = urlsplit(url)
        _ = parts.port  # a password with a slash in it would be taken for one
    except ValueError:
        raise InputError("it is not a URL: its host or port is malformed", "<url>") from None
    segments = (s if re.fullmatch(_PLAIN_SEGMENT, s) else "..." for s in parts.path.split("/"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{'/'.join(segments)}"


def redact_urls(message: str) -> str:
    """Replace each URL in `message` by its label."""

    def label(found: re.Match[str]) -> str:
        try:
            return url_label(found[0])
        except InputError:
            return "<url>"

    return re.sub(r"\b\w+://[^\s'\"`]+", label, message)


def url_secrets(url: str) -> list[str]:
    """The parts of a valid URL that its label leaves out."""
    parts = urlsplit(url)
    segments = [s for s in parts.path.split("/") if not re.fullmatch(_PLAIN_SEGMENT, s)]
    found = [parts.username or "", parts.password or "", *segments, *parts.query.split("&")]
    return [*found, *map(unquote, found)]


def secret_arguments(arguments: Sequence[str], folder: Path) -> Iterator[str]:
    """The arguments that may be secrets: all but files, options and plain words such as `run`."""
    for previous, argument in pairwise(["", *arguments]):
        is_option = re.fullmatch(r"--?[a-z][a-z-]*|-[A-Z]|--", argument)
        is_word = re.fullmatch(r"[a-z]{1,12}", argument) and not previous.startswith("-")
        is_file = re.fullmatch(_FILE_NAME, argument) or os.path.lexists(folder / argument)
        if not (is_option or is_word or is_file):
            yield argument


def redact(message: str, secrets: Iterable[str]) -> str:
    """Replace each secret in `message` by `***`, and shorten what is left."""
    pieces = {piece for secret in secrets for piece in _pieces(secret)}
    for piece in sorted(pieces, key=len, reverse=True):
        if len(piece) >= _SHORTEST_SECRET:
            message = re.sub(rf"(?<![A-Za-z]){re.escape(piece)}(?![A-Za-z])", "***", message)
    return message[:_MAX_MESSAGE_LENGTH]


def _pieces(secret: str) -> list[str]:
    """A secret, and the parts of it that a server may quote alone."""
    return [
        secret,
        *re.findall(r"^[\w-]+=(.+)", secret),  # of `--token=KEY`
        *re.findall(r"(?:^[\w-]+: |^)(?:\w+ )?(\S+)$", secret),  # of `Authorization: Bearer KEY`
        *re.findall(r"://[^/:]*:([^@]+)@", secret),  # a URL's password
        *(word for word in re.findall(r"[\w~+-]{8,}", secret) if not word.isalpha()),
    ]
