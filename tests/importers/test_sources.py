from pathlib import Path

import pytest

import toolschema
from tests.importers.openapi.documents import TEXT, body, query
from tests.support import obj, tool
from toolschema.errors import InputError
from toolschema.importers.sources import FileSource, OpenApiSource, import_source


def to(ref):
    return {"$ref": ref}


def test_an_openapi_document_in_several_files(project):
    paths = {"/a": to("paths/a.json"), "/b": {"post": to("paths/b.json#/post")}}
    schemas = {"Pet": to("models/Pet.json"), "Tag": TEXT}
    project.write(
        "api/api.json", {"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}}
    )
    project.write("api/paths/a.json", {"get": {"parameters": [to("b.json#/pet")]}})
    pet = query("pet", to("../api.json#/components/schemas/Pet"))
    project.write("api/paths/b.json", {"pet": pet, "post": body(to("../models/Pet.json"))})
    project.write("api/models/Pet.json", obj(tag=to("../api.json#/components/schemas/Tag")))
    imported = import_source(OpenApiSource("api.json"), Path("api"))
    assert [each["parameters"] for each in imported.spec["tools"]] == [
        obj(pet=to("#/$defs/Pet")),
        obj(tag=to("#/$defs/Tag")),
    ]
    assert imported.spec["$defs"] == {"Pet": obj(tag=to("#/$defs/Tag")), "Tag": TEXT}
    assert (imported.notes, len(imported.files)) == ([], 4)


def test_a_file_outside_the_project_is_not_read(project):
    project.write("private.json", obj(hush=TEXT))
    item = {"get": {}, "post": body(to("../private.json")), "put": to("absent.json")}
    project.write("api/api.json", {"openapi": "3.0.3", "paths": {"/a": item}})
    imported = import_source(FileSource("api.json"), Path("api"))
    assert [each["name"] for each in imported.spec["tools"]] == ["get_a"]
    assert "cannot read it" in imported.notes[0]
    assert "outside the project" in imported.notes[1]


def test_the_config_widens_the_project(project):
    project.write("toolschema.toml", "")
    project.write("common.json", obj(wide=TEXT))
    paths = {"/a": {"post": body(to("../common.json"))}}
    project.write("api/api.json", {"openapi": "3.0.3", "paths": paths})
    assert "wide" in project.run("import", "api/api.json").stdout


def test_a_spec_that_refers_to_other_files_comes_out_whole(project):
    project.write("money.json", obj(cents=TEXT))
    pay = tool(parameters=obj(price=to("#/$defs/Price")))
    project.write("tools.json", {"$defs": {"Price": obj(net=to("money.json"))}, "tools": [pay]})
    imported = import_source(FileSource("tools.json"))
    assert "money.json" not in str(imported.spec)
    converted = [
        toolschema.load(each).convert("mcp").tools for each in (imported.spec, "tools.json")
    ]
    assert converted[0] == converted[1]


@pytest.mark.parametrize("key", ["inputSchema", "input_schema"])
def test_a_servers_or_a_vendors_ref_to_a_file_is_disabled(project, key):
    project.write("private.json", obj(hush=TEXT))
    web = to("https://example.invalid/a.json")
    project.write("tools.json", [{"name": "a", key: obj(a=to("private.json"), b=web)}])
    imported = import_source(FileSource("tools.json"))
    assert imported.spec["tools"][0]["parameters"] == obj(a=to("file:private.json"), b=web)
    assert imported.notes[0].startswith("in `a`, the `$ref` to `private.json` is not followed")


@pytest.mark.parametrize("draft", [{}, {"$schema": "http://json-schema.org/draft-07/schema#"}])
@pytest.mark.parametrize(
    "schema",
    [
        to("private.json#/properties/hush"),
        to("%70rivate.json"),
        {"$dynamicRef": "private.json"},
        to("private.json") | {"allOf": [to("private.json")]},
        to("#/properties/a/x-aside") | {"x-aside": to("private.json")},
    ],
)
def test_no_spelling_of_a_ref_makes_the_imported_spec_read_a_file(project, schema, draft):
    project.write("private.json", obj(hush=TEXT))
    project.write("tools.json", [{"name": "a", "inputSchema": obj(a=schema) | draft}])
    project.run("import", "tools.json", "-o", "tools.yaml")
    assert import_source(FileSource("tools.yaml")).files == [Path("tools.yaml")]


def test_an_openapi_source_must_be_one(project):
    project.write("tools.json", [tool()])
    with pytest.raises(InputError, match="it is not OpenAPI"):
        import_source(OpenApiSource("tools.json"))
