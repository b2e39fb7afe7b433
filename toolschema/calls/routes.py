"""Finding the tool that a call names."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from toolschema.calls.decode import ToolCodec
from toolschema.spec.model import Tool
from toolschema.wording import closest, join_code

_MAX_NAMES = 20
_MAX_NAME_LENGTH = 128
# A model takes a suggestion, so it has to be a slip: `get_ticket` is no answer to `delete_ticket`.
_LIKENESS = 0.85


class Route(NamedTuple):
    """A converted tool that calls can go to."""

    tool: Tool
    codec: ToolCodec
    sent_namespace: str  # empty unless the target has namespaces


class Routes:
    """Tools by name. One in a namespace is `namespace.name`, or just `name` if no other has it."""

    def __init__(self, routes: Sequence[Route], key: Callable[[Route], tuple[str, str]]) -> None:
        """`key` gives a route's namespace and name."""
        self._by_key = {key(route): route for route in routes}
        uses = Counter(name for _, name in self._by_key)
        self.names = [qualified(*key) for key in self._by_key]
        self._by_name = dict(zip(self.names, self._by_key.values(), strict=True))
        for (_, name), route in self._by_key.items():
            if uses[name] == 1:
                self._by_name.setdefault(name, route)

    def find(self, name: str, namespace: str | None = None) -> Route | None:
        """Give the route for a name. A call that states a namespace reaches no tool outside it."""
        if not namespace:
            return self._by_name.get(name)
        route = self._by_key.get((namespace, name))
        if route is None and namespace == name:
            # OpenAI gives a deferred tool that has no namespace one of its own name.
            route = self._by_key.get(("", name))
            return route if route and route.tool.is_deferred else None
        return route

    def why_not_found(self, name: str, namespace: str | None = None) -> str:
        """Tell the model that there is no such tool, and which it may have meant."""
        asked = qualified(namespace, str(name or ""))[:_MAX_NAME_LENGTH]
        cause = f"There is no tool named `{asked}`." if asked else "The call names no tool."
        # Models add prefixes such as `functions.`.
        for spelling in (asked, asked.rpartition(".")[2]):
            if guess := closest(spelling, self.names, _LIKENESS):
                return f"{cause} Did you mean `{guess}`?"
        return f"{cause} The tools are {join_code(self.names, most=_MAX_NAMES)}."


def qualified(namespace: str | None, name: str) -> str:
    """Give `namespace.name`, or just `name` if there is no namespace."""
    return f"{namespace}.{name}" if namespace else name
