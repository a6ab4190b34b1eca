"""Small projects whose player has the given scripts, and what is offered for them."""

from textwrap import dedent

from pytest import approx

from falldamage.editing.character_setup import CharacterSetup
from falldamage.levels.readers.character.offers import find_offers
from falldamage.model.preset import new_preset
from levels.readers.godot.scenes import Scene as GodotScene
from levels.readers.unity.projects import Project, Scene, box_2d, link, script, xyz


def godot_level(folder, code, others=None, settings="", children=(), **saved):
    """A 2D level, at 32 px a metre. `others` are more files by name, and `children` rows of name, class and values."""
    for name, text in {"project.godot": f"config_version=5\n{settings}", "player.gd": code, **(others or {})}.items():
        (folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    scene = GodotScene("Node2D")

    def linked(values):
        return {
            key: scene.link(each, "Resource") if str(each) in (others or ()) else each for key, each in values.items()
        }

    scene.rectangle("Floor", (0, 16), (640, 32))
    own = scene.link("player.gd", "Script")
    player = scene.rectangle("Player", (0, -24), (16, 48), "CharacterBody2D", script=own, **linked(saved))
    for name, kind, values in children:
        scene.add(name, kind, player, **linked(values))
    return scene.read(folder)


def unity_project(folder):
    project = Project(folder)
    project.setting("Physics2DSettings", m_Gravity=xyz(0, -10))
    return project


def behaviour(project, name, members, **saved):
    """The members start on line 2."""
    guid = project.save(f"{name}.cs", f"public class {name} : MonoBehaviour {{\n{dedent(members).strip()}\n}}\n")
    return script(m_Script=link(11500000, guid), **saved)


def unity_level(folder, members, body=None, **saved):
    project, scene = unity_project(folder), Scene()
    scene.add("Floor", box_2d())
    scene.add("Player", box_2d(), ("Rigidbody2D", body or {}), behaviour(project, "Mover", members, **saved))
    return project.open(scene)


def offers(level):
    """By `component.field`, in the scene's units."""
    return {f"{each.component}.{each.field}": each for each in find_offers(level.character).offers}


def taken(level):
    """What pressing the button at once would take, by `component.field`. Lengths stay in the scene's units."""
    scale = level.units_per_metre
    setup = CharacterSetup(new_preset(), find_offers(level.character).offers, scale)
    plain = ("air_jumps", "count", "coyote_time", "fall_gravity_scale", "slope_limit")
    return {".".join(key): setup.value(key) * (1 if key[1] in plain else scale) for key in setup.taken}


def check(level, **expected):
    """Two underscores stand for the dot, and a plain name is Air Move's. None is a number that must not be taken."""
    wanted = {name.replace("__", ".") if "__" in name else f"air_move.{name}": each for name, each in expected.items()}
    found = taken(level)
    close = {name: each and approx(each, rel=0.005) for name, each in wanted.items()}
    assert {name: found.get(name) for name in wanted} == close
