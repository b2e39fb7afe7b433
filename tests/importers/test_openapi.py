import copy
import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

import toolschema
from tests.support import obj
from toolschema.errors import InputError, UsageError
from toolschema.files.read import document_from_data, read_document
from toolschema.importers.openapi import import_openapi
from toolschema.importers.yaml_text import yaml_text
from toolschema.targets.catalogue import target_names

ORDERS = read_document(Path(__file__).parents[2] / "fixtures/import/orders.openapi.yaml")
TEXT, NUMBER = {"type": "string"}, {"type": "number"}
FILE = {"type": "string", "format": "binary"}


def ref(name, kind="schemas"):
    return {"$ref": f"#/components/{kind}/{name}"}


def query(name, schema=TEXT, **fields):
    return {"name": name, "in": "query", "schema": schema, **fields}


def body(schema, media_type="application/json", **fields):
    return {"requestBody": {"content": {media_type: {"schema": schema}}, **fields}}


def imported(paths, **components):
    """The spec and the notes, once every target is shown to take the spec."""
    document = document_from_data({"openapi": "3.1.0", "paths": paths, "components": components})
    before = json.dumps(document.value)
    imported = import_openapi(document)
    spec, notes = imported.spec, imported.notes
    assert json.dumps(document.value) == before
    for target in target_names():
        toolschema.load(spec).convert(target)
    return spec, notes


def arguments(operation, **schemas):
    return imported({"/a": {"post": operation}}, schemas=schemas)[0]["tools"][0]["parameters"]


def test_a_whole_document():
    imported = import_openapi(ORDERS)
    spec, notes = imported.spec, imported.notes
    assert spec["tools"][1] == {
        "name": "replaceOrder",
        "description": "Replace an order that has not been shipped.",
        "annotations": {"idempotentHint": True},
        "parameters": obj(
            ["id", "body_id"],
            id={"type": "integer", "description": "The order's number."},
            body_id=TEXT | {"description": "The buyer's own reference."},
            note={"type": ["string", "null"]},
        ),
        "x-openapi": {
            "request": "PUT /orders/{id}",
            "renamed": {"body_id": {"in": "body", "name": "id"}},
        },
    }
    assert notes == [
        "passed over `uploadInvoice`: it takes a file (application/pdf), which a model cannot send",
        "in `replaceOrder`, the body's `id` is named `body_id`",
        "headers, cookies and credentials are left to your code: `key`",
    ]


def test_selection():
    def names(**chosen):
        return [tool["name"] for tool in import_openapi(ORDERS, **chosen).spec["tools"]]

    assert names(tags=["orders"]) == ["getOrder", "replaceOrder"]
    assert names(tags=["invoices"], ids=["getOrder"]) == ["getOrder"]
    with pytest.raises(UsageError, match="the tag `order`; did you mean `orders`"):
        names(tags=["order"])
    with pytest.raises(UsageError, match="the id `x`; there are `getOrder`, "):
        names(ids=["x"])
    with pytest.raises(InputError, match="no operation can be a tool; passed over `uploadInvoice`"):
        names(tags=["invoices"])


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"swagger": "2.0"}, "this is Swagger 2.0; convert it to OpenAPI 3.0 or 3.1"),
        ({"openapi": "3.10.0"}, "this is OpenAPI 3.10.0"),
        ({"openapi": 3.0}, "it has no operations"),
    ],
)
def test_refusals(document, cause):
    with pytest.raises(InputError, match=cause):
        import_openapi(document_from_data(document))


def test_names_suit_every_vendor():
    ids = ["pets.list", "pets_list", "pets_list", "2fa/réinit", "x" * 90, "x" * 91, "获取", None]
    paths = {f"/v1/{{id}}/{n}": {"get": {"operationId": id}} for n, id in enumerate(ids)}
    names = [tool["name"] for tool in imported(paths)[0]["tools"]]
    assert names[:4] == ["pets_list_2", "pets_list", "pets_list_3", "_2fa_reinit"]
    assert names[6:] == ["get_v1_id_6", "get_v1_id_7"]
    assert (len(set(names)), max(map(len, names)) <= 64) == (len(ids), True)


def test_annotations_and_descriptions():
    item = {
        "summary": "Of the path",
        "get": {"summary": "List pets", "description": "List pets, newest first."},
        "post": {"summary": "Add a pet", "description": "It must be new.", "deprecated": True},
        "delete": {},
    }
    tools = imported({"/pets": item, "x-note": 1})[0]["tools"]
    assert [(tool["description"], tool.get("annotations")) for tool in tools] == [
        ("List pets, newest first.", {"readOnlyHint": True}),
        ("Deprecated. Add a pet. It must be new.", None),
        ("Of the path", {"destructiveHint": True, "idempotentHint": True}),
    ]


def test_parameters():
    own = [
        query("page", NUMBER, required=True, example=2),
        ref("Shared", "parameters") | {"description": "Nearer."},
        {"name": "where", "in": "query", "content": {"application/json": {"schema": obj(a=TEXT)}}},
        *map(query, ("id", "filter[a]", "filter_a", "access_token")),
        {"name": "X-Trace", "in": "header", "schema": {"$ref": "elsewhere.yaml"}},
    ]
    operation = {"parameters": own, **body(obj(["apiKey"], apiKey=TEXT))}
    paths = {"/a/{id}": {"parameters": [query("page")], "post": operation}}
    spec, notes = imported(paths, parameters={"Shared": query("shared", description="Far.")})
    assert spec["tools"][0]["parameters"] == obj(
        ["id", "page"],
        page=NUMBER | {"examples": [2]},
        shared=TEXT | {"description": "Nearer."},
        where=obj(a=TEXT),
        **dict.fromkeys(("id", "query_id", "filter_a_2", "filter_a"), TEXT),
    )
    assert notes[-1].endswith("your code: `access_token`, `X-Trace` and `apiKey`")


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        (body(obj(["a"], a=TEXT), "application/x-www-form-urlencoded"), obj(["a"], a=TEXT)),
        (body(obj(["a"], a=TEXT), required=False), obj(body=obj(["a"], a=TEXT))),
        (body({"allOf": [obj(a=TEXT), {"required": ["a"]}]}), obj(["a"], a=TEXT)),
        (body({"oneOf": [TEXT, NUMBER]}), obj(["body"], body={"oneOf": [TEXT, NUMBER]})),
        (body(None, "text/csv"), obj(["body"], body=TEXT)),
        (body(None, "application/ld+json; charset=utf-8"), obj(["body"], body={})),
        ({"requestBody": {"content": {}}}, obj()),
    ],
)
def test_bodies(operation, expected):
    assert arguments(operation) == expected


def test_components_are_shared_plain_and_without_read_only_fields():
    schemas = {
        "Id": TEXT | {"readOnly": True},
        "Base": {"properties": {"id": ref("Id"), "xml": TEXT}, "xml": {}, "x-go-name": "B"},
        "Tree": {"allOf": [ref("Base"), {"required": ["id", "xml"]}]},
        "Unused": TEXT,
    }
    tree = {"anyOf": [ref("Tree"), {"nullable": True}]}
    spec, _ = imported({"/a": {"post": body(obj(tree=tree))}}, schemas=schemas)
    assert spec["$defs"] == {
        "Base": obj(xml=TEXT),
        "Tree": {"allOf": [{"$ref": "#/$defs/Base"}, {"required": ["xml"]}]},
    }
    assert spec["tools"][0]["parameters"]["properties"]["tree"]["anyOf"][1] == {"type": "null"}


def test_a_discriminator_tells_the_branches_apart():
    schemas = {"Cat": obj(kind=TEXT), "Dog": obj(kind=TEXT), "Eel": obj(kind={"const": "eel"})}
    mapping = {"cat": ref("Cat")["$ref"]}
    pet = {
        "oneOf": [*map(ref, schemas), TEXT],
        "discriminator": {"propertyName": "kind", "mapping": mapping},
    }
    spec, _ = imported({"/a": {"post": body(obj(pet=pet))}}, schemas=schemas)
    conversion = toolschema.load(spec).convert("anthropic")
    for kind in ("cat", "Dog", "eel"):
        assert conversion.decode("post_a", {"pet": {"kind": kind}}).arguments["pet"]["kind"] == kind
    with pytest.raises(toolschema.InvalidCall):
        conversion.decode("post_a", {"pet": {"kind": "Cat"}})


def test_a_malformed_keyword_is_left_out_and_named():
    schemas = {"A": TEXT | {"required": True}}
    spec, notes = imported({"/a": {"get": {"parameters": [query("a", ref("A"))]}}}, schemas=schemas)
    assert spec["$defs"] == {"A": TEXT}
    assert notes[0].startswith("left out a keyword at #/components/schemas/A/required: ")


@pytest.mark.parametrize(
    ("operation", "reason"),
    [
        (body(obj(a=ref("Far"))), "`far.yaml#/A` is outside this file, and is not fetched"),
        ({"requestBody": {"$ref": "far.yaml"}}, "`far.yaml` is outside this file"),
        (body(ref("Absent")), "points at nothing"),
        (body({"$ref": "#"}), "is the whole document"),
        ({"parameters": [ref("Loop", "parameters")]}, "points at nothing"),
        ({"parameters": [{"in": "body", "name": "a"}]}, "a parameter needs a `name`"),
        ({"parameters": "a"}, "`parameters` must be a list"),
        (body(obj(scans={"items": FILE}), "multipart/form-data"), "it takes a file"),
        (body(obj(scan={"contentMediaType": "image/png"}), "multipart/form-data"), "takes a file"),
        (None, "an operation must be a mapping"),
    ],
)
def test_an_operation_that_cannot_be_a_tool_is_named(operation, reason):
    spec, notes = imported(
        {"/a": {"get": {}, "post": operation}},
        schemas={"Far": obj(a={"$ref": "far.yaml#/A"})},
        parameters={"Loop": ref("Loop", "parameters")},
    )
    assert [tool["name"] for tool in spec["tools"]] == ["get_a"]
    (note,) = notes
    assert note.startswith("passed over `POST /a`: ")
    assert reason in note


def places(value, path=()):
    listed = range(len(value)) if isinstance(value, list) else ()
    keys = value if isinstance(value, dict) else listed
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


@pytest.mark.parametrize("wrong", [None, True, "x", [[]], {"$ref": "#/info"}])
def test_a_wrong_value_anywhere_gives_a_sound_spec_or_a_clear_error(wrong):
    for path in places(ORDERS.value):
        api = copy.deepcopy(ORDERS.value)
        reduce(getitem, path[:-1], api)[path[-1]] = wrong
        try:
            spec = import_openapi(document_from_data(api)).spec
        except InputError as error:
            assert path[0] in ("openapi", "paths"), error
        else:
            assert yaml_text(spec, "api") and toolschema.load(spec).convert("anthropic").tools
