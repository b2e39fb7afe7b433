import toolschema
from tests.importers.openapi.documents import NUMBER, TEXT, body, imported, ref
from tests.support import obj


def tagged(schema, **mapping):
    targets = {value: ref(name)["$ref"] for value, name in mapping.items()}
    return schema | {"discriminator": {"propertyName": "kind", "mapping": targets}}


def accepted(schema, schemas, *values):
    """Which of `values` pass for an argument with this schema."""
    spec, _ = imported({"/a": {"post": body(obj(v=schema))}}, schemas=schemas)
    conversion = toolschema.load(spec).convert("mcp")

    def passes(value):
        try:
            return conversion.decode("post_a", {"v": value}).arguments == {"v": value}
        except toolschema.InvalidCall:
            return False

    return [value for value in values if passes(value)]


def extending(parent, field):
    return {"allOf": [ref(parent), obj([field], **{field: NUMBER})]}


VAN, BIKE = {"kind": "van", "load": 1}, {"kind": "bike", "gears": 1}
SUBTYPES = {"Van": extending("Vehicle", "load"), "Bike": extending("Vehicle", "gears")}
WRONG = ({"kind": "van", "gears": 1}, {"load": 1}, {"kind": "car"})


def test_a_mapping_tells_the_branches_apart_and_the_tag_is_required():
    schemas = {"Cat": obj(kind=TEXT), "Dog": obj(kind=TEXT), "Eel": obj(kind={"const": "eel"})}
    pet = tagged({"oneOf": [*map(ref, schemas), TEXT], "nullable": True}, cat="Cat", dog="Dog")
    valid = [{"kind": "cat"}, {"kind": "dog"}, {"kind": "eel"}, "text", None]
    assert accepted(pet, schemas, *valid, {}, {"kind": "cow"}) == valid


def test_no_value_that_a_branch_allows_is_refused():
    schemas = {
        "Free": obj(["a"], kind=TEXT, a=NUMBER),
        "Listed": obj(["b"], kind={"enum": ["x", "y"]}, b=NUMBER),
        "Numbered": obj(["c"], kind=NUMBER, c=NUMBER),
        "Closed": obj(["d"], d=NUMBER) | {"additionalProperties": False},
        "Twin": obj(["a"], kind=TEXT, a=NUMBER),
    }
    valid = [{"kind": "any", "a": 1}, {"kind": "y", "b": 1}, {"kind": 3, "c": 1}, {"d": 1}]
    union = tagged({"oneOf": [*map(ref, schemas)]})
    assert accepted(union, schemas, *valid, {"kind": "Listed", "b": 1}) == valid


def test_a_parent_offers_its_subtypes():
    schemas = {"Vehicle": tagged(obj(["kind"], kind=TEXT), van="Van", bike="Bike"), **SUBTYPES}
    assert accepted(ref("Vehicle"), schemas, VAN, BIKE, *WRONG) == [VAN, BIKE]
    assert accepted(ref("Van"), schemas, VAN, BIKE) == [VAN]


def test_a_parent_keeps_the_values_that_no_subtype_takes():
    parent = obj(["kind"], kind={"enum": ["van", "bike", "car"]})
    schemas = {"Vehicle": tagged(parent, van="Van", bike="Bike"), **SUBTYPES}
    assert accepted(ref("Vehicle"), schemas, VAN, *WRONG) == [VAN, {"kind": "car"}]


def test_subtypes_that_no_mapping_names():
    schemas = {"Vehicle": obj(["kind"], kind=TEXT) | {"discriminator": "kind"}, **SUBTYPES}
    valid = [VAN, BIKE, {"kind": "Vehicle"}]
    assert accepted(ref("Vehicle"), schemas, *valid, {"load": 1}) == valid
    spec, _ = imported({"/a": {"post": body(ref("Vehicle"))}}, schemas=schemas)
    first = spec["$defs"]["AnyVehicle"]["anyOf"][0]
    assert first["properties"]["kind"]["description"] == '"Van" for this type.'


def test_a_union_of_the_subtypes_that_extend_it():
    parent = obj(["kind"], kind=TEXT) | {"oneOf": [ref("Van"), ref("Bike")]}
    schemas = {"Vehicle": tagged(parent, van="Van", bike="Bike"), **SUBTYPES}
    assert accepted(ref("Vehicle"), schemas, VAN, BIKE, *WRONG) == [VAN, BIKE]
    assert accepted(ref("Van"), schemas, VAN, *WRONG) == [VAN]


def test_a_subtype_that_is_missing_is_named():
    schemas = {"Vehicle": tagged(obj(kind=TEXT), van="Van", bus="Bus"), **SUBTYPES}
    _, (note,) = imported({"/a": {"post": body(ref("Vehicle"))}}, schemas=schemas)
    assert note.startswith("left out the subtype `bus` of #/components/schemas/Vehicle: ")
