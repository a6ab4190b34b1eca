"""GDScript or C# as a list of statements. It is no parser: it knows only enough to find numbers and their uses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

PROJECT_GRAVITY = "PROJECT_GRAVITY"
"""Stands for each of the ways in which a script can ask the engine for its gravity."""
_LONGEST = 600
"""Characters of a statement. A longer one is a table, and no rule of movement."""

_STRING = r'"(?:\\.|[^"\\\n])*+"|' + r"'(?:\\.|[^'\\\n])*+'"
_GD_COMMENT = re.compile(rf'"""[\s\S]*?(?:"""|\Z)|({_STRING})|#.*')
_CS_COMMENT = re.compile(rf"({_STRING})|//.*|/\*[\s\S]*?(?:\*/|\Z)|^[ \t]*+#.*", re.MULTILINE)
_ENGINE_GRAVITY = (
    (re.compile(r"ProjectSettings\.\w+\( ?&?.physics/[23]d/default_gravity_vector. ?\)(?:\.As\w+\(\))?"), "1"),
    (re.compile(r"ProjectSettings\.\w+\( ?&?.physics/[23]d/default_gravity.[^()]*\)(?:\.As\w+\(\))?"), PROJECT_GRAVITY),
    (re.compile(r"\b(?:get_gravity|GetGravity)\(\)|\b\w+\.(?:get_)?total_gravity(?:\(\))?"), PROJECT_GRAVITY),
    (re.compile(r"\bPhysics(?:2D)?\.gravity\b"), f"(-{PROJECT_GRAVITY})"),
)
_GD_DECLARATION = re.compile(
    r"(?P<before>.*?)\b(?:var|const) (?P<name>\w++) ?(?:: ?[\w.]*+ ?)?"
    r"(?:= ?(?P<formula>.*?))?(?: setget .*|:(?: ?[gs]et\b.*)?)?"
)
_CS_DECLARATION = re.compile(r"(?P<before>(?:\[[^\]]*+\] ?|\w++ )*)(?:float|double|int|bool|Vector[23]) (?P<names>.+)")
_CS_NAME = re.compile(r"(\w+) ?(?:=>? ?((?:[^,()]|\((?:[^()]|\([^()]*+\))*+\))++))?(?:, ?|$)")
_CS_ACCESSORS = re.compile(r"\{\s*+get;\s*+(?:(?:\w+\s+)?set;\s*+)?\}(\s*+=)?")
_CS_TYPE = re.compile(r"\b(?:class|struct) \w+(?:<[^>]*>)?(?: ?: ?(?:\w+\.)*(\w+))?")
_GD_BASE = re.compile(r"""(?:class_name \w+,? )?extends (?:["'](.+)["']|(\w+))""")


class Statement(NamedTuple):
    line: int
    function: str
    """Empty outside any."""
    text: str
    """On one line, without comments."""
    code: str
    """The same without what is in quotes."""


class Declaration(NamedTuple):
    line: int
    name: str
    formula: str
    """Empty if it is given no value."""
    is_exported: bool


class Script(NamedTuple):
    declarations: list[Declaration]
    statements: list[Statement]
    base: str
    """The class that it extends, or that one's path."""


def parse_script(text: str, is_csharp: bool) -> Script:
    comments = _CS_COMMENT if is_csharp else _GD_COMMENT
    text = comments.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    statements = list(_csharp_statements(text) if is_csharp else _gdscript_statements(text))
    outside = [each for each in statements if not each.function]
    declare = _csharp_declarations if is_csharp else _gdscript_declarations
    bases = (_CS_TYPE.search(each.code) if is_csharp else _GD_BASE.match(each.text) for each in outside)
    base = next((match[match.lastindex] for match in bases if match and match.lastindex), "")
    return Script([found for each in outside for found in declare(each)], statements, base)


def _statement(line: int, function: str, source: str) -> Statement:
    text = " ".join(source.split())[:_LONGEST]
    for pattern, name in _ENGINE_GRAVITY if "ravity" in text else ():
        text = pattern.sub(name, text)
    return Statement(line, function, text, re.sub(_STRING, '""', text))


def _gdscript_statements(text: str) -> Iterator[Statement]:
    function, first, depth = "", 0, 0
    lines: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not lines and not line.strip():
            continue
        first = first if lines else number
        lines.append(line.rstrip().removesuffix("\\"))
        code = re.sub(_STRING, "", line[:_LONGEST])
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
        if depth > 0 or line.rstrip().endswith("\\"):
            continue
        source, lines, depth = " ".join(lines), [], 0
        if not source[:1].isspace():
            header = re.match(r"(?:\w+ )?func +(\w+)", source)
            function = header[1] if header else ""
        elif not function:
            function = "property"
        yield _statement(first, function, source.removesuffix(";"))


def _gdscript_declarations(statement: Statement) -> Iterator[Declaration]:
    if match := _GD_DECLARATION.fullmatch(statement.code):
        yield Declaration(statement.line, match["name"], match["formula"] or "", "export" in match["before"])


def _csharp_statements(text: str) -> Iterator[Statement]:
    text = _CS_ACCESSORS.sub(lambda match: "\n" * match[0].count("\n") + ("=" if match[1] else ";"), text)
    functions = [""]
    """For each open brace, the function that it is in."""
    line = 1
    for match in re.finditer(rf"((?:{_STRING}|[^;{{}}])*+)([;{{}}]|\Z)", text):
        source, end = match.groups()
        before = re.match(r"(?:\s|\[[^\]]*+\])*+", source)
        statement = _statement(line + (before[0].count("\n") if before else 0), functions[-1], source)
        line += source.count("\n")
        if end == "{" and not functions[-1] and not re.search(r"\b(?:class|struct|namespace) ", statement.code):
            header = re.search(r"(\w+) ?\(", re.sub(r"\[[^\]]*+\]", "", statement.code))
            statement = statement._replace(function=header[1] if header else "property")
        if statement.text:
            yield statement
        if end == "{":
            functions.append(statement.function)
        elif end == "}" and len(functions) > 1:
            functions.pop()


def _csharp_declarations(statement: Statement) -> Iterator[Declaration]:
    if match := _CS_DECLARATION.fullmatch(statement.code):
        is_exported = bool(re.search(r"\b(?:public|SerializeField|Export)\b", match["before"]))
        is_exported &= not re.search(r"\b(?:const|static|readonly|NonSerialized)\b", match["before"])
        at = 0
        while at < len(match["names"]) and (named := _CS_NAME.match(match["names"], at)):
            yield Declaration(statement.line, named[1], (named[2] or "").strip(), is_exported)
            at = named.end()
