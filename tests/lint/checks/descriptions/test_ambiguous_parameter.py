import pytest

from tests.support import findings_of, obj, tool


def found(schema, others=None, **fields):
    parameters = obj(user={"type": "string", **schema}, **(others or {}))
    return findings_of("ambiguous-parameter", tool(parameters=parameters, **fields))


@pytest.mark.parametrize("schema", [{}, {"description": "The user"}])
def test_a_bare_thing_is_found(schema):
    [finding] = found(schema)
    assert "could be an id or a name" in finding.message
    assert finding.pointer.endswith("/properties/user")


def test_an_id_is_to_be_named_so_in_the_style_of_its_neighbours():
    assert found({"description": "ID of the user."})[0].help == "rename it `user_id`"
    assert found({"description": "User ID"}, {"pageSize": {}})[0].help == "rename it `userId`"


@pytest.mark.parametrize(
    "schema",
    [
        {"description": "The user's email address."},
        {"description": "ID or login of the user."},
        {"description": "The user, e.g. U123."},
        {"description": "The prompt's human turn."},
        {"description": "A felhasználó azonosítója."},
        {"description": "Asiakkaan tunnus."},
        {"format": "uuid"},
        {"enum": ["me"]},
        {"default": "me"},
        {"type": "object"},
    ],
)
def test_a_parameter_that_tells_its_form_passes(schema):
    assert not found(schema)


def test_the_tool_can_tell_the_form():
    assert not found({}, description="Greet someone.\n\nArgs:\n  user: Their login.")
    assert not found({}, examples=[{"user": "U123"}])
