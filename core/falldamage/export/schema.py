"""The JSON Schema of the preset file. `python -m falldamage.export.schema FILE` writes it."""

import sys
from pathlib import Path
from typing import Any

from pydantic.alias_generators import to_camel

from falldamage.files.json_text import dump_json
from falldamage.files.text import write_atomically
from falldamage.model.components import COMPONENTS
from falldamage.model.moves import MOVES
from falldamage.model.named_lists import NAMED_LISTS
from falldamage.model.preset import Preset


def preset_schema() -> dict[str, Any]:
    schema = Preset.model_json_schema()
    pointer = {"type": "string", "description": "Where a text editor finds this schema."}
    schema["properties"] = {"$schema": pointer} | schema["properties"]
    version = schema["properties"]["formatVersion"]
    version["enum"] = list(range(1, version.pop("const") + 1))  # a file of an earlier version still opens
    for model in schema["$defs"].values():
        if "kind" in model.get("properties", {}):  # the default is for Python; a file must say which step it means
            model["required"] = ["kind", *model.get("required", [])]
    schema["$defs"]["Variant"]["properties"]["overrides"] |= _overrides(schema["$defs"])
    del schema["$defs"]["FallDamage"]["properties"]["character"]["default"]  # absent is the own motor, not null
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema


def _overrides(models: dict[str, Any]) -> dict[str, Any]:
    """Each component again, with no key required. A named list may be changed entry by entry, and a move be null."""
    partial = {}
    for key, model in COMPONENTS.items():
        component = partial[to_camel(key)] = _with_optional_keys(model.__name__, models)
        for field, kind in NAMED_LISTS.get(key, {}).items():
            entry = {"anyOf": [_with_optional_keys(kind.model.__name__, models), {"type": "null"}]}
            by_name = {"type": "object", "additionalProperties": entry}
            component["properties"][to_camel(field)] = {"anyOf": [by_name, component["properties"][to_camel(field)]]}
        if key in MOVES:
            component["type"] = ["object", "null"]
    return {"properties": partial, "additionalProperties": False}


def _with_optional_keys(model: str, models: dict[str, Any]) -> dict[str, Any]:
    fields = {name: {"$ref": f"#/$defs/{model}/properties/{name}"} for name in models[model]["properties"]}
    return {"type": "object", "properties": fields, "additionalProperties": False}


if __name__ == "__main__":
    write_atomically(Path(sys.argv[1]), dump_json(preset_schema()).encode())
