"""Finds the operations of an OpenAPI document."""

from collections.abc import Collection
from dataclasses import dataclass

from toolschema.errors import UsageError
from toolschema.importers.openapi.document import ApiDocument, Unusable, member, members, text_of
from toolschema.schema.references import Located
from toolschema.wording import did_you_mean, join_code

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")


@dataclass(eq=False)
class Operation:
    method: str
    path: str
    written: Located
    path_item: dict[str, Located]

    @property
    def request(self) -> str:
        return f"{self.method.upper()} {self.path}"

    @property
    def id(self) -> str:
        return text_of(self.written.value, "operationId")

    @property
    def label(self) -> str:
        """What a note calls it."""
        return self.id or self.request

    @property
    def tags(self) -> list[str]:
        tags = self.written.value.get("tags")
        return [str(tag) for tag in tags] if isinstance(tags, list) else []


def find_operations(api: ApiDocument) -> tuple[list[Operation], dict[str, str]]:
    """The operations, and the reason for each path or operation that cannot be read."""
    operations, unreadable = [], {}
    written = member(api.root, "paths")
    try:
        paths = api.merged(written, "`paths`") if written.value else {}
    except Unusable as reason:
        return [], {"paths": str(reason)}
    for path, written in paths.items():
        if path.startswith("x-"):
            continue
        try:
            item = api.merged(written, "a path")
        except Unusable as reason:
            unreadable[path] = str(reason)
            continue
        by_method = {method: each for method, each in item.items() if method in _METHODS}
        if "additionalOperations" in item:
            by_method |= members(item["additionalOperations"])
        for method, each in by_method.items():
            try:
                operations.append(Operation(method, path, api.follow(each, "an operation"), item))
            except Unusable as reason:
                unreadable[f"{method.upper()} {path}"] = str(reason)
    return operations, unreadable


def select(
    operations: list[Operation], tags: Collection[str], ids: Collection[str]
) -> list[Operation]:
    """The operations with any of `tags` or `ids`, in the document's order."""
    known_tags = dict.fromkeys(tag for operation in operations for tag in operation.tags)
    known_ids = dict.fromkeys(operation.id for operation in operations if operation.id)
    for kind, wanted, known in (("tag", tags, known_tags), ("id", ids, known_ids)):
        for name in wanted:
            if name not in known:
                choices = f"; there are {join_code(known, most=10)}" if known else ""
                hint = did_you_mean(name, known) or choices
                raise UsageError(f"no operation has the {kind} `{name}`{hint}")
    return [each for each in operations if each.id in ids or not set(each.tags).isdisjoint(tags)]
