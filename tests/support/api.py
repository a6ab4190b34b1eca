"""What a program can rely on, as a set of plain facts. To pin a release: python tests/support/api.py > FILE"""

import contextlib
import dataclasses
import enum
import inspect
import io
import json
import re
import tempfile
from pathlib import Path

import typer
from pydantic import BaseModel

import falldamage
from falldamage import cli
from falldamage.files.library import data_path

_CLASH = {"health": {}, "airMove": {}, "drops": [{"height": 9, "expect": "safe"}, {"height": 5, "expect": "dead"}]}
_JSON_COMMANDS = [
    "presets --json",
    "drop default --height 12 --json",
    "check CLASH --json",
    "metrics default --json",
    "route survival-horror --json",
    "solve default --json",
    "solve CLASH --json",
    "game hexen --from 270 --to 271 --json",
    "fit quake --json",
    "level LEVEL --json",
    "export default --format config",
    "export survival-horror --format preset",
]


def facts():
    with tempfile.TemporaryDirectory() as folder:
        return {*_python(), *_flags(), *_json_keys(Path(folder)), *_scripts(Path(folder))}


def _python():
    for name in falldamage.__all__:
        value = getattr(falldamage, name)
        yield f"name {name}"
        if inspect.isfunction(value):
            yield from _parameters(name, value)
        elif inspect.isclass(value):
            yield from _class(name, value)
    yield from (f"attribute HealthState.{key}" for key in _public(falldamage.HealthState(falldamage.Health())))
    yield from (f"attribute FallTracker.{key}" for key in _public(falldamage.FallTracker(falldamage.FallDamage())))
    step = falldamage.simulate_routes(falldamage.shipped_presets()["survival-horror"])[0].steps[0]
    yield f"a route's step unpacks into {', '.join(step._fields)}"


def _public(value):
    return [key for key in dir(value) if not key.startswith("_")]


def _class(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("falldamage")]
    if issubclass(kind, enum.Enum):
        yield from (f"member {name}.{member.name} = {member.value}" for member in kind)
    elif issubclass(kind, BaseModel):
        yield from (f"field {name}.{key}" for key in kind.model_fields)
        yield from (f"required {name}.{key}" for key, info in kind.model_fields.items() if info.is_required())
    elif issubclass(kind, Exception):
        yield from (f"error {name} is a {base.__name__}" for base in kind.__mro__[1:])
    else:
        yield from _parameters(name, kind)
    if dataclasses.is_dataclass(kind):
        yield from (f"attribute {name}.{field.name}" for field in dataclasses.fields(kind))
    for key, value in ((key, value) for base in ours for key, value in vars(base).items() if key[0] != "_"):
        if isinstance(value, property):
            yield f"attribute {name}.{key}"
        elif inspect.isfunction(value):
            yield from _parameters(f"{name}.{key}", value)


def _parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"parameter {name}({parameter.name})"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"parameter {name}({parameter.name}) at {position}"
        if parameter.default is parameter.empty:
            yield f"required {name}.{parameter.name}"
        else:
            yield f"parameter {name}({parameter.name}) = {parameter.default}"


def _flags():
    for name, command in typer.main.get_command(cli._app([])).commands.items():
        yield f"command {name}"
        for parameter in command.params:
            flags = [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag.startswith("-")]
            yield from (f"flag {name} {flag}" for flag in flags)
            if parameter.required:
                yield f"required {name}.{flags[0] if flags else 'argument'}"


def _run(*arguments):
    printed = io.StringIO()
    with (
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(io.StringIO()),
        contextlib.suppress(SystemExit),
    ):
        cli.main([str(argument) for argument in arguments])
    return printed.getvalue()


def _json_keys(folder):
    files = {"CLASH": folder / "clash.json", "LEVEL": data_path("resources/levels/watchtower.tmx")}
    files["CLASH"].write_text(json.dumps(_CLASH))
    for line in _JSON_COMMANDS:
        printed = json.loads(_run(*(files.get(word, word) for word in line.split())))
        yield from (f"key {line.split()[0]} {path}" for path in _paths(printed, ""))


def _paths(data, above):
    if isinstance(data, list):
        for item in data:
            yield from _paths(item, f"{above}[]")
    elif isinstance(data, dict) and above != ".roles":  # its keys are the level's own names
        for key, value in data.items():
            yield f"{above}.{key}"
            yield from _paths(value, f"{above}.{key}")


_DECLARATIONS = {
    ".gd": r"^(?:@export\S*(?:\(.*\))? |static )?(?:var|func|signal|const|enum|class_name) ([a-zA-Z]\w*)",
    ".cs": r"\bpublic [^=({;]*?(\w+)\s*[=({;:]",
}


def _scripts(folder):
    for engine in ("unity", "godot"):
        _run("export", "default", "--format", engine, "-o", folder / engine)
        for path in (folder / engine).iterdir():
            yield f"file {engine}/{path.name}"
            if pattern := _DECLARATIONS.get(path.suffix):
                names = re.findall(pattern, path.read_text("utf-8"), re.MULTILINE)
                yield from (f"script {engine}/{path.name} {name}" for name in names)


if __name__ == "__main__":
    print("\n".join(sorted(facts())))
