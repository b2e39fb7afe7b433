"""A model to ask, and the address and key to ask it with."""

import ipaddress
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from toolschema.errors import InputError, UsageError
from toolschema.targets.catalogue import load_target, target_names
from toolschema.targets.target import Target
from toolschema.targets.vendors.http_apis import HttpApi, Message, http_api_for
from toolschema.targets.vendors.registry import adapter_for
from toolschema.values import Json


@dataclass(frozen=True, eq=False)
class Model:
    label: str  # TARGET:NAME, as the user wrote it
    target: Target
    name: str
    extra_body: dict[str, Json] = field(default_factory=dict)

    @property
    def api(self) -> HttpApi:
        return http_api_for(self.target)

    def body(self, system: str, messages: Sequence[Message]) -> dict[str, Json]:
        """Write a request to this model, without its tools."""
        return merged(self.api.body(self.name, system, messages), self.extra_body)

    def has_call(self, response: Json) -> bool:
        """Whether a response holds a call. An error does, if the vendor itself refused the call."""
        try:
            return bool(adapter_for(self.target).calls(response))
        except InputError:
            return False


def merged(body: dict[str, Json], fields: dict[str, Json]) -> dict[str, Json]:
    """Add fields to a request. Where both have an object, such as its options, they are merged."""
    result = body | fields
    for key in body.keys() & fields.keys():
        if isinstance(body[key], dict) and isinstance(fields[key], dict):
            result[key] = merged(body[key], fields[key])
    return result


@dataclass(frozen=True)
class Endpoint:
    """Where one model's requests go, and the key that goes with them."""

    model: Model
    url: str
    headers: dict[str, str] = field(repr=False)
    key: str = field(repr=False)
    key_variable: str | None

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_loopback(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"


def find_endpoint(model: Model, base_url: str | None, key_variable: str | None) -> Endpoint:
    """Work out a model's address and read its key, from the two options or the target's defaults.

    The vendor's usual key goes only to the vendor's own host. Any other host gets a key only if
    `key_variable` names one.
    """
    target = model.target
    base_url = base_url or target.base_url
    if not base_url:
        raise UsageError(f"`{target.name}` has no default address; give one with --base-url")
    origin = _origin(base_url)
    if key_variable:
        _refuse_another_vendors_key(key_variable, origin)
    elif target.base_url and origin == _origin(target.base_url):
        key_variable = target.api_key_env
    key = _read_key(key_variable, model) if key_variable else ""
    address, mark, query = base_url.partition("?")
    url = model.api.url(address.rstrip("/"), model.name) + mark + query
    return Endpoint(model, url, model.api.headers(address, key), key, key_variable)


def _origin(url: str) -> tuple[str, str, int]:
    """Give a URL's scheme, host and port. Errors never repeat the URL, which may hold a secret."""
    malformed = UsageError("--base-url must be a whole address, such as http://localhost:8080/v1")
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise malformed from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise malformed
    if "@" in parts.netloc:
        raise UsageError("--base-url cannot hold a user or a password; use --api-key-env")
    return parts.scheme, parts.hostname, port


def _refuse_another_vendors_key(variable: str, origin: tuple[str, str, int]) -> None:
    hosted = [target for target in map(load_target, target_names()) if target.api_key_env]
    owners = [target for target in hosted if target.api_key_env == variable]
    hosts = [target for target in hosted if _origin(target.base_url or "")[1] == origin[1]]
    if owners and hosts and not set(owners) & set(hosts):
        raise UsageError(
            f"{variable} holds a key for {owners[0].vendor}, so it is not sent to {origin[1]}; "
            f"put that vendor's key in {hosts[0].api_key_env}"
        )


def _read_key(variable: str, model: Model) -> str:
    key = os.environ.get(variable, "").strip()
    if not key and not (variable.isidentifier() and variable.isupper()):
        # It may be the key itself, so it is not repeated.
        raise UsageError("--api-key-env takes the name of an environment variable that is set")
    if not key:
        raise UsageError(f"{model.label} needs a key, but {variable} is not set")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{variable} holds a line break or another character that no key has")
    return key
