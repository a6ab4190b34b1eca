"""Wavefront OBJ. Objects, groups and materials become parts; the material library is not needed."""

import re
from array import array
from pathlib import Path

import numpy as np

from falldamage.errors import InputError, quote
from falldamage.files.text import decode
from falldamage.levels.guessing.devices import device_named
from falldamage.levels.guessing.facts import Clue
from falldamage.levels.level import Floats
from falldamage.levels.limits import check_triangles
from falldamage.levels.mesh_level import MeshLevel, check_points
from falldamage.levels.progress import Progress
from falldamage.levels.readers.level_builder import LevelBuilder
from falldamage.levels.readers.model_nodes import ModelNode, mesh_facts, model_things
from falldamage.levels.readers.polygons import triangulate
from falldamage.levels.readers.unread import Unread

_LINE = re.compile(r"^[ \t]*+(v|f|o|g|usemtl|surf|l|p|curv|={7})(?![^ \t\n])([^\n]*)", re.MULTILINE)
_CONTINUED = re.compile(r"^[ \t]*+[vf](?:[^#\n\\]*+\\\n)++", re.MULTILINE)
_NAMES = ("o", "g", "usemtl")


class _FaceGroup:
    """The faces of one object, group and material."""

    def __init__(self) -> None:
        self.corners = array("q")
        self.sizes = array("q")


class _ObjContents:
    def __init__(self) -> None:
        self.points = array("d")
        self.groups: dict[tuple[str, ...], _FaceGroup] = {}
        self.used_by_lines = 0
        """How many vertices come before the last line, point or curve. Those have no faces, and need none."""
        self.has_surfaces = False
        self.last_word = ""


def read(path: Path, progress: Progress) -> MeshLevel:
    builder = LevelBuilder(path)
    nodes: dict[str, ModelNode] = {}
    for names, triangles in read_groups(path, builder.unread, progress).items():
        clues = list(map(Clue, ("name", "group", "material"), names))
        noun = "object" if names[0] else "group" if names[1] else "material"
        # Some exporters write the whole model as one object, with a group for each thing in it.
        name = next((each for each in names[:2] if device_named(each)), names[0])
        node = nodes.setdefault(name, ModelNode(name=name, transform=np.eye(4)))
        builder.add_drawn(mesh_facts(clues, names, noun)._replace(node=node), triangles)
    builder.things = model_things(list(nodes.values()), np.eye(4), builder.bodies)
    return builder.mesh_level(progress)


def read_groups(path: Path, unread: Unread, progress: Progress) -> dict[tuple[str, ...], Floats]:
    """The triangles of an OBJ file, by the names of their object, group and material."""
    text = decode(unread.budget.read(path))
    # A backslash continues a vertex or a face. A comment or a name may just end in one. The form feed keeps count.
    text = _CONTINUED.sub(lambda line: line[0].replace("\\\n", " \f"), text) if "\\" in text else text
    check_triangles(text.count("\nf "))
    contents = _parse(text, progress)
    points = np.array(contents.points).reshape(-1, 3)
    check_points(points)
    found, used = {}, contents.used_by_lines
    for names, faces in contents.groups.items():
        corners = np.array(faces.corners)
        if corners.max() >= len(points):
            raise InputError(f"A face uses vertex {corners.max() + 1}, but there are {len(points)}. Is it cut off?")
        found[names] = points[triangulate(points, corners, np.array(faces.sizes), progress)]
        used = max(used, corners.max() + 1)
    if contents.has_surfaces:
        unread.add(unread.name_of(path), "The free-form surfaces in {} are left out. Export them as polygons.")
    elif _is_cut_off(text, len(points) - used, contents.last_word):
        unread.add(unread.name_of(path), "{} is cut off: it ends before its last mesh has its faces. Export it again.")
    return found


def _is_cut_off(text: str, spare_vertices: int, last_word: str) -> bool:
    """The format marks no end. `spare_vertices` come after the last one that is used.

    A whole mesh may have a loose vertex or two, but three are enough for a face that is gone.
    """
    if last_word == "o" or spare_vertices >= (1 if last_word == "v" else 3):
        return True
    word, *corners = text[text.rfind("\n") + 1 :].partition("#")[0].split() or [""]
    # In a whole face, every corner has the same form, such as 4/1/2.
    return word == "f" and len({corner.rstrip("/").count("/") for corner in corners}) > 1


def _parse(text: str, progress: Progress) -> _ObjContents:
    contents = _ObjContents()
    points, groups = contents.points, contents.groups
    names, faces, triangles, word = ["", "", ""], None, 0, ""
    for number, line in enumerate(_LINE.finditer(text)):
        if number % 20_000 == 0:
            progress(0.8 * line.start() / len(text))
            check_triangles(triangles)
        word, rest = line.groups()
        try:
            if word == "v":
                x, y, z = rest.replace(",", ".").split(None, 3)[:3]  # some exporters write the decimal comma
                points.extend((float(x), float(y), float(z.partition("#")[0])))
            elif word == "f":
                corners = [int(corner.partition("/")[0]) for corner in rest.partition("#")[0].split()]
                if len(corners) < 3 or min(corners) < -len(points) // 3 or 0 in corners:
                    raise ValueError
                faces = faces or groups.setdefault(tuple(names), _FaceGroup())
                faces.corners.extend([at - 1 if at > 0 else at + len(points) // 3 for at in corners])
                faces.sizes.append(len(corners))
                triangles += len(corners) - 2
            elif word == "surf":
                contents.has_surfaces = True
            elif word in ("l", "p", "curv"):
                contents.used_by_lines = len(points) // 3
            elif word not in _NAMES:
                raise ValueError
            else:
                names[_NAMES.index(word)], faces = rest.strip(), None
                if word == "o":
                    names[1] = ""
        except (ValueError, OverflowError):
            at = 1 + text.count("\n", 0, line.start()) + text.count("\f", 0, line.start())
            if word not in ("v", "f"):
                raise InputError(f"Line {at} is a merge marker. Resolve the merge conflict first.") from None
            wanted = "three numbers" if word == "v" else "the numbers of three or more vertices"
            raise InputError(f"Line {at}, {quote(line.group().strip())}, needs {wanted}. Is it cut off?") from None
    check_triangles(triangles)
    contents.last_word = word
    return contents
