"""What the tests share."""

import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from falldamage import AirMove, FallDamage, Health, Preset
from falldamage.cli import main

ROOT = Path(__file__).parents[2]


def preset(health=None, air=None, extra=None, **rule):
    """A complete character: the defaults, except for what is given."""
    return Preset(
        fall_damage=FallDamage(**rule), health=Health(**health or {}), air_move=AirMove(**air or {}), **extra or {}
    )


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def command(capsys, *arguments):
    """Run `falldamage` in this process."""
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return Ran(stop.value.code, *capsys.readouterr())


def tool(name):
    """The path of a program. A test skips without it, except in CI, which must install it."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
