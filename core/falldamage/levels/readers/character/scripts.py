"""The player's scripts together: each setting with its value, and the statements that use it."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from falldamage.files.letter_case import as_on_disk
from falldamage.levels.markers import AttachedScript, SceneCharacter
from falldamage.levels.readers.character import vocabulary as v
from falldamage.levels.readers.character.classes import ProjectClasses, script_text
from falldamage.levels.readers.character.formulas import components, value_of
from falldamage.levels.readers.character.offer import Offer, Source, written
from falldamage.levels.readers.character.saved import saved_line
from falldamage.levels.readers.character.statements import PROJECT_GRAVITY, Script, Statement, parse_script

_AT_THE_START = re.compile(r"_?(?:ready|init|enter_?tree|start|awake|onenable|onvalidate)", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"(?:self\.|this\.)?(\w+) ?= ?([^=].*)")
_SHARED_VALUE = re.compile(r"\b([A-Z]\w+)\.(\w+)\b(?!\()")
_MADE_STATE = re.compile(r"\bnew ([A-Z]\w+) ?\(")
_MOST_BASES, _MOST_HELPERS, _LONGEST_CHAIN = 6, 60, 20
_UNUSED = "No script on the player uses {}, so the game may ignore it."
_UNREAD = "Its script is not in the project, so how the game uses {} is not known."


@dataclass(eq=False)
class Setting:
    name: str
    formula: str
    """The value that the game plays with, as it is written."""
    script: AttachedScript
    file: str = ""
    """Empty if the value is the Inspector's."""
    line: int = 0
    is_exported: bool = True
    replaces: str = ""
    """The Inspector's value, if the script sets another when the game starts."""

    @property
    def identifier(self) -> str:
        """What statements call it."""
        return re.sub(r"\.[xyz]$", "", self.name).rpartition(".")[2]

    @cached_property
    def spellings(self) -> list[str]:
        return v.spellings(self.name, f"{self.script.owner} {_stem(self.script)}", self.script.is_on_body)

    @cached_property
    def source(self) -> Source:
        if self.file:
            return Source(self.file, self.line, self.name, self.formula.replace(PROJECT_GRAVITY, "project gravity"))
        place = saved_line(self.script.saved_in, self.name, float(self.formula))
        file, line = (place[0].name, place[1]) if place else (f"{self.script.owner} in the Inspector", 0)
        return Source(file, line, self.name, self.formula)


class PlayerScripts:
    def __init__(self, character: SceneCharacter) -> None:
        own_scripts = tuple(each for each in character.scripts if not v.is_fall_damage(_stem(each)))
        self.character = character._replace(scripts=own_scripts)
        self.settings: list[Setting] = []
        self.files: dict[str, Script] = {}
        """Those that were read, by name."""
        self._values: dict[Setting, float | None] = {}
        self._depth = 0
        self._classes = ProjectClasses(character.folder)
        for script in own_scripts:
            name = _stem(script)
            if not v.is_about_something_else(name if script.is_on_body else f"{name} {script.owner}"):
                self.settings += self._settings_of(script)
        self._add_helpers()
        self._by_name: dict[str, list[Setting]] = defaultdict(list)
        for each in self.settings:
            self._by_name[each.name].append(each)

    def find(self, meaning: v.Meaning) -> Setting | None:
        """The likeliest setting with this meaning and a value other than 0."""
        return next((each for each in self.named(meaning) if self.value(each) and each.formula != "true"), None)

    def named(self, meaning: v.Meaning) -> list[Setting]:
        ranked = [(v.rank(spelling, meaning), each) for each in self.settings for spelling in each.spellings]
        order = {each: (*self.weakness(each), rank, not each.is_exported) for rank, each in ranked if rank is not None}
        return sorted(order, key=order.__getitem__)

    def weakness(self, setting: Setting) -> tuple[bool, bool]:
        """To sort by. One that is used comes first, and then one of the body's own."""
        return not self.uses(setting), not setting.script.is_on_body

    def offer(self, setting: Setting, component: str = "", field: str = "") -> Offer:
        """Its size as it stands, since scripts give up and down either sign."""
        how = f"The script sets this at the start, so the Inspector's {setting.replaces} is not used."
        doubt = "" if self.uses(setting) else _UNUSED if self.is_read(setting.script) else _UNREAD
        value = abs(self.value(setting) or 0)
        is_ignored = not math.isclose(abs(self.value_of(setting.replaces) or value), value, rel_tol=0.001)
        return Offer(component, field, value, (setting.source,), how * is_ignored, doubt.format(setting.name))

    def offer_for(self, meaning: v.Meaning, component: str = "", field: str = "") -> Offer | None:
        setting = self.find(meaning)
        return self.offer(setting, component, field) if setting else None

    def is_read(self, script: AttachedScript) -> bool:
        return _file_name(script) in self.files

    def statements(self, pattern: str) -> Iterator[tuple[str, Statement]]:
        """Each with the name of its file."""
        wanted = re.compile(pattern)
        for file, script in self.files.items():
            yield from ((file, each) for each in script.statements if wanted.search(each.code))

    def uses(self, setting: Setting) -> list[str]:
        """The code that reads it. A Timer has no script, and is used by the engine."""
        name = setting.identifier
        found = [each for each in self._mentions.get(name, ()) if not _declares_or_sets(each, name)]
        return [each.code for each in found] or ["Timer"] * (setting.script.source == "")

    def is_used_as(self, setting: Setting, pattern: str) -> bool:
        """In the pattern, NAME stands for the setting, with whatever it is reached through."""
        wanted = re.compile(pattern.replace("NAME", rf"(?:\w+\.)*\b{setting.identifier}\b(?:\.[xy]\b)?"))
        return any(map(wanted.search, self.uses(setting)))

    def value(self, setting: Setting) -> float | None:
        if setting not in self._values and self._depth < _LONGEST_CHAIN:
            self._values[setting] = None  # formulas may refer to each other in a circle
            self._depth += 1
            self._values[setting] = self.value_of(setting.formula, setting.script)
            self._depth -= 1
        return self._values.get(setting)

    def value_of(self, formula: str, within: AttachedScript | None = None) -> float | None:
        return value_of(formula, lambda name: self._lookup(name, within))

    def _lookup(self, dotted: str, within: AttachedScript | None) -> float | None:
        if dotted == PROJECT_GRAVITY:
            return self.character.gravity
        parts = dotted.split(".")
        for name in (".".join(parts[start:]) for start in range(len(parts))):
            for setting in sorted(self._by_name.get(name, ()), key=lambda each: each.script is not within):
                if (value := self.value(setting)) is not None:
                    return value
        return None

    @cached_property
    def _mentions(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for _, statement in self.statements(""):
            for word in set(re.findall(r"\w+", statement.code)):
                found[word].append(statement)
        return found

    def _add_helpers(self) -> None:
        """Scripts that are on no node: the states that a C# player makes, and values such as `Global.GRAVITY`."""
        waiting, seen = [*self.files.values()], set[str]()
        for script in waiting:
            code = "\n".join(each.code for each in script.statements)
            shared = [owner for owner, name in _SHARED_VALUE.findall(code) if v.is_about_moving(name)]
            for name in dict.fromkeys([*shared, *_MADE_STATE.findall(code)]):
                if name in seen or len(seen) >= _MOST_HELPERS or v.is_about_something_else(name):
                    continue
                seen.add(name)
                if (path := self._classes.file_of(name)) and path.name not in self.files:
                    self.settings += self._settings_of(AttachedScript(name, path, {}, (), False))
                    waiting += [self.files[path.name]] if path.name in self.files else []

    def _settings_of(self, script: AttachedScript) -> list[Setting]:
        lineage = dict(itertools.islice(self._lineage(script), _MOST_BASES))
        self.files |= lineage
        found: dict[str, Setting] = {}
        for file, parsed in reversed(lineage.items()):
            for each in parsed.declarations:
                for name, formula in components(each.name, each.formula).items():
                    found[name] = Setting(name, formula, script, file, each.line, each.is_exported)
        for name, value in script.saved.items():
            declared = found.get(name) or found.get(name.rpartition(".")[2])
            # Unity keeps the saved value of a field that has since been made private.
            if declared is None or declared.is_exported or not declared.file.endswith(".cs"):
                found.pop(name.rpartition(".")[2], None)
                found[name] = Setting(name, written(value), script)
        for file, parsed in reversed(lineage.items()):
            _follow_assignments(found, file, parsed)
        return list(found.values())

    def _lineage(self, script: AttachedScript) -> Iterator[tuple[str, Script]]:
        """The script, and then those that it extends."""
        source, name = script.source, _file_name(script)
        while source and (text := script_text(source) if isinstance(source, Path) else source):
            yield name, (parsed := parse_script(text, name.endswith(".cs")))
            folder = self.character.folder
            if parsed.base.endswith(".gd"):
                beside = source.parent if isinstance(source, Path) and "res://" not in parsed.base else folder
                source = beside and as_on_disk(beside / parsed.base.removeprefix("res://"))
            else:
                source = self._classes.file_of(parsed.base)
            name = source.name if source else ""


def _stem(script: AttachedScript) -> str:
    return script.source.stem if isinstance(script.source, Path) else ""


def _file_name(script: AttachedScript) -> str:
    return script.source.name if isinstance(script.source, Path) else f"The script built into {script.owner}"


def _declares_or_sets(statement: Statement, name: str) -> bool:
    """Whether the name is only what the statement gives a value to."""
    target, _, formula = statement.code.partition("=")
    if re.search(rf"\b{name}\b", formula):
        return False
    return not statement.function or bool(re.fullmatch(rf"(?:\w+\.)*{name} ?", target) and formula[:1] != "=")


def _follow_assignments(settings: dict[str, Setting], file: str, script: Script) -> None:
    """What a script sets at the start counts, and not what was declared. So does the only value it ever gives."""
    given = defaultdict(list)
    for statement in script.statements:
        if statement.function and (match := _ASSIGNMENT.fullmatch(statement.code)) and match[1] in settings:
            given[match[1]].append((statement, match[2]))
    for name, assignments in given.items():
        old = settings[name]
        at_start = [each for each in assignments if _AT_THE_START.fullmatch(each[0].function)]
        is_blank = not value_of(old.formula, lambda _: 1)
        if at_start or (is_blank and len({formula for _, formula in assignments}) == 1):
            statement, formula = (at_start or assignments)[0]
            if not re.search(rf"\b{name}\b", formula):
                replaces = old.formula if old.is_exported and not is_blank else ""
                settings[name] = Setting(name, formula, old.script, file, statement.line, False, replaces)
