import pytest

from tests.support import findings_of, obj, tool


def found(schema, others=None, **fields):
    parameters = obj(user={"type": "string", **schema}, **(others or {}))
    return findings_of("ambiguous-parameter", tool(parameters=parameters, **fields))


@pytest.mark.parametrize("schema", [{}, {"description": "The user"}])
def test_a_parameter_named_after_an_entity_is_found(schema):
    [finding] = found(schema)
    assert "could be an id or a name" in finding.message
    assert finding.pointer.endswith("/properties/user")


def test_the_suggested_name_follows_the_style_of_the_other_parameters():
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
def test_a_parameter_that_says_what_it_holds_passes(schema):
    assert not found(schema)


def test_the_rest_of_the_tool_can_show_what_it_holds():
    assert not found({}, description="Greet someone.\n\nArgs:\n  user: Their login.")
    assert not found({}, examples=[{"user": "U123"}])
