"""Putting back the nulls that a call needs in order to be valid.

Under `default: null`, null and absent mean the same, so a strict form sends both as null and its
codec drops them. But the mere presence of a key can pick a branch of `oneOf` or satisfy `required`.
"""

from toolschema.schema.places import Place
from toolschema.values import Json


def restore_nulls(
    decoded: Json, sent: Json, place: Place | None, presence_matters: bool = False
) -> Json:
    """Copy back into `decoded` the default nulls of `sent`, where a key's presence matters."""
    if place is None:
        return decoded
    presence_matters = presence_matters or depends_on_presence(place)
    if isinstance(decoded, list) and isinstance(sent, list):
        pairs = enumerate(zip(decoded, sent, strict=False))
        return [restore_nulls(*pair, place.item(index), presence_matters) for index, pair in pairs]
    if not (isinstance(decoded, dict) and isinstance(sent, dict)):
        return decoded
    restored = dict(decoded)
    for key, value in sent.items():
        member = place.member(key)
        if key in decoded:
            restored[key] = restore_nulls(decoded[key], value, member, presence_matters)
        elif presence_matters and value is None and member and defaults_to_null(member):
            restored[key] = None
    return restored


def defaults_to_null(place: Place) -> bool:
    """Whether null is allowed here, and means the same as leaving the key out."""
    defaults = [part["default"] for part in place.parts if "default" in part]
    return "null" in place.kinds and None in defaults


def depends_on_presence(place: Place) -> bool:
    """Whether an object's validity may depend on the presence of a key that defaults to null."""
    for part in place.parts:
        if "oneOf" in part or "minProperties" in part or "dependentRequired" in part:
            return True
        if any(defaults_to_null(place.members[name]) for name in part.get("required", ())):
            return True
    return False
