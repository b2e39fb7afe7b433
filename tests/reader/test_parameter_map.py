from tests.support import spec_of

FUNCTIONS = """\
functions:
  - name: book_table
    description: Books a table.
    parameters:
      guests: {type: integer, required: true}
      type: {type: string, description: Lunch or dinner., required: false}
  - name: read_menu
    parameters:
      day: {type: weekday}
"""


def test_a_parameter_map_is_an_object_schema():
    book, _ = spec_of(FUNCTIONS).tools
    assert (book.input_format, book.has_parameter_map, book.diagnostics) == (None, True, [])
    assert book.parameters.root == {
        "type": "object",
        "properties": {
            "guests": {"type": "integer"},
            "type": {"type": "string", "description": "Lunch or dinner."},
        },
        "required": ["guests"],
    }


def test_paths_point_into_the_map_as_written():
    spec = spec_of(FUNCTIONS)
    book, menu = spec.tools
    position = spec.document.position
    assert [position(p.node.path) for p in book.parameters.parameters] == [(5, 7), (6, 7)]
    assert [position(found.path) for found in menu.diagnostics] == [(9, 13)]


def test_in_a_request_to_a_model_it_is_a_mistake():
    book, _ = spec_of("model: gpt\n" + FUNCTIONS).tools
    assert (book.input_format, book.is_valid) == ("openai", False)


def test_an_agents_action_group():
    indented = FUNCTIONS.replace("\n", "\n      ")
    spec = spec_of(f"actionGroups:\n  - functionSchema:\n      {indented}")
    assert [tool.has_parameter_map for tool in spec.tools] == [True, True]
