import dataclasses
import functools
import math
import socket
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, NotRequired, Unpack

import pytest
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import Doc, TypedDict

import toolschema
from tests.support import obj, tool
from toolschema.importers.python.tools import read_python

if TYPE_CHECKING:
    import decimal
    from datetime import date

    from not_installed import ToolContext

    Days = list[date]

UNSET = object()


class Place(BaseModel):
    """Somewhere on the map.

    Attributes:
        city: Its name in English.
    """

    city: str


class Route(BaseModel):
    start: Place
    onward: "Route | None" = None


def google(city: str):
    """Weather in
    one city.

    - now
    - not later

    Args:
        city: Its name
            in English.

    Returns:
        Degrees.
    """


def numpy(city: str):
    """Weather in one city.

    - now
    - not later

    Parameters
    ----------
    city : str
        Its name in English.
    """


def sphinx(city: str):
    """Weather in one city.

    - now
    - not later

    :param city: Its name in English.
    """


class Desk:
    def book(self, seats: int):
        """Reserve seats."""


def sent(source):
    return toolschema.load(source).convert("anthropic").tools


@pytest.mark.parametrize("function", [google, numpy, sphinx, functools.cache(sphinx)])
def test_docstring_styles(function):
    city = {"type": "string", "description": "Its name in English."}
    assert sent(function) == [
        {
            "name": function.__name__,
            "description": "Weather in one city.\n\n- now\n- not later",
            "input_schema": obj(["city"], city=city) | {"additionalProperties": False},
        }
    ]


def test_signatures():
    async def search(
        schema: Annotated[int, Field(ge=1, description="From the field.")],
        *,
        most: float = math.inf,
        cursor: str = UNSET,
        exact: bool = False,
        **labels: str,
    ):
        """Args:
        schema: From the docstring.
        """

    assert sent(search)[0]["input_schema"] == obj(
        ["schema"],
        schema={"type": "integer", "description": "From the field.", "minimum": 1},
        most={"type": "number"},
        cursor={"type": "string"},
        exact={"type": "boolean", "default": False},
    ) | {"additionalProperties": {"type": "string"}}


def test_nested_and_recursive_models():
    (route,) = sent(Route)
    assert "description" not in route
    assert list(route["input_schema"]["properties"]) == ["start", "onward"]
    city = {"type": "string", "description": "Its name in English."}
    assert route["input_schema"]["$defs"]["Place"] == obj(["city"], city=city) | {
        "description": "Somewhere on the map."
    }


def test_an_alias_keeps_its_description_and_the_config_wins():
    class Send(BaseModel):
        """For programmers.

        Attributes:
            from_: Who sends it.
        """

        model_config = ConfigDict(json_schema_extra={"description": "For models."})
        from_: str = Field(alias="from")

    (send,) = sent(Send)
    assert send["description"] == "For models."
    assert send["input_schema"]["properties"]["from"]["description"] == "Who sends it."


def test_a_list_may_mix_kinds():
    assert toolschema.load((Place, Desk().book, tool())).names == ["Place", "book", "probe"]


def test_a_string_is_a_path_and_never_runs(project):
    project.write("app.py", "open('ran', 'w')")
    with pytest.raises(toolschema.InputError, match="cannot read it"):
        toolschema.load("app.py:TOOLS")
    with pytest.raises(FileNotFoundError):
        project.read("ran")


def positional(a: int, /): ...
def starred(*words: str): ...
def connected(link: socket.socket): ...
def calling(back: Callable[[], int]): ...
def undefined(a: "Missing"): ...  # noqa: F821


class Unfinished(BaseModel):
    a: "Missing"  # noqa: F821


def unfinished(a: Unfinished): ...


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (positional, "`positional` takes `a` only by position"),
        (starred, "`starred` takes `words` only by position"),
        (Desk.book, "`book` takes `self`"),
        (Desk, "the class `Desk` is neither"),
        ([google, "text"], "a value of type str is neither"),
        ({"google": google}, "it is a dict of tools"),
        (unfinished, "`unfinished` has a type with no JSON Schema: .*Missing"),
        (connected, "`connected` has a type with no JSON Schema: .*socket"),
        (calling, "`calling` has a type with no JSON Schema"),
        (undefined, "`undefined` has a type with no JSON Schema: .*Missing"),
    ],
)
def test_what_cannot_be_a_tool(source, cause):
    with pytest.raises(toolschema.InputError, match=cause) as raised:
        read_python(source)
    assert "\n" not in str(raised.value)


def test_text_in_annotated():
    class Slot(BaseModel):
        day: Annotated[str, "Which day."]

    def book(
        court: Annotated[int, "On the gate."],
        slot: Annotated[Slot, Doc("When to play.")],
        coach: Annotated[str, "Who teaches."] | None = None,
        balls: Annotated[int, "Not this.", Field(description="How many.")] = 3,
        rackets: int = Field(2, description="To borrow."),
    ): ...

    schema = sent(book)[0]["input_schema"]
    assert {name: each["description"] for name, each in schema["properties"].items()} == {
        "court": "On the gate.",
        "slot": "When to play.",
        "coach": "Who teaches.",
        "balls": "How many.",
        "rackets": "To borrow.",
    }
    assert schema["$defs"]["Slot"]["properties"]["day"]["description"] == "Which day."


class Options(TypedDict):
    court: Annotated[int, "On the gate."]
    coach: NotRequired[Annotated[str, Doc("Who teaches.")]]


def test_text_in_annotated_below_the_parameters():
    @dataclasses.dataclass
    class Slot:
        day: Annotated[str, "Which day."]

    def book(
        slot: Slot, options: Options, players: list[Annotated[str, "A surname."]] | None
    ) -> Annotated[int, "The price."]: ...

    (found,) = read_python(book).tools
    classes, players = found["parameters"]["$defs"], found["parameters"]["properties"]["players"]
    assert classes["Slot"]["properties"]["day"]["description"] == "Which day."
    assert classes["Options"]["properties"]["coach"]["description"] == "Who teaches."
    assert players["anyOf"][0]["items"]["description"] == "A surname."
    assert found["returns"]["description"] == "The price."


def test_unpacked_keywords_are_parameters():
    def book(day: str, **options: Unpack[Options]):
        return day, options

    assert sent(book)[0]["input_schema"] == obj(
        ["day", "court"],
        day={"type": "string"},
        court={"type": "integer", "description": "On the gate."},
        coach={"type": "string", "description": "Who teaches."},
    ) | {"additionalProperties": False}
    call = toolschema.Call("book", {"day": "Monday", "court": 2})
    assert toolschema.load(book).invoke(call) == ("Monday", {"court": 2})


def test_an_alias_defined_only_for_type_checks():
    def close(days: "Days"): ...

    days = {"type": "array", "items": {"type": "string", "format": "date"}}
    assert sent(close)[0]["input_schema"]["properties"] == {"days": days}


def test_the_return_type():
    def where() -> Place: ...
    def count() -> list[int]: ...
    def nothing() -> None: ...
    def opaque() -> socket.socket: ...

    found = read_python([where, count, nothing, opaque])
    city = {"type": "string", "title": "City", "description": "Its name in English."}
    assert [each.get("returns") for each in found.tools] == [
        obj(["city"], city=city) | {"title": "Place", "description": "Somewhere on the map."},
        {"type": "array", "items": {"type": "integer"}},
        None,
        None,
    ]
    assert found.notes == ["in `opaque`, the return type is left out: it has no JSON Schema"]


def test_names_imported_only_for_type_checks():
    def pay(when: "date", tool_context: "ToolContext | None", sums: "list[decimal.Decimal]"): ...

    found = read_python(pay)
    assert list(found.tools[0]["parameters"]["properties"]) == ["when", "sums"]
    assert found.tools[0]["parameters"]["properties"]["when"]["format"] == "date"
    assert found.notes == ["in `pay`, `tool_context` is left out: a framework supplies it"]
    assert "date" not in globals()


@pytest.mark.sdk
def test_only_a_frameworks_context_is_left_out():
    from mcp.server import mcpserver

    class Context(BaseModel):
        page: str

    def ask(ours: Context, ctx: mcpserver.Context | None = None): ...

    with pytest.warns(UserWarning, match="`ctx` is left out: a framework supplies it"):
        assert list(sent(ask)[0]["input_schema"]["properties"]) == ["ours"]
