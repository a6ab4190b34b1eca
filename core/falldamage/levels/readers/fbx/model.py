"""An FBX file as a tree of nodes, for the FBX reader and for the engines' scenes that import one."""

import contextlib
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from falldamage.errors import InputError, quote
from falldamage.files.missing_libraries import missing_library
from falldamage.levels.arrays import Ints, expand
from falldamage.levels.level import Floats
from falldamage.levels.limits import MAX_TRIANGLES, check_nodes, check_triangles
from falldamage.levels.mesh_level import check_points
from falldamage.levels.progress import Progress, quietly
from falldamage.levels.readers import scene_tree
from falldamage.levels.readers.fbx import worker
from falldamage.levels.readers.model_nodes import ModelNode
from falldamage.levels.readers.polygons import triangulate

_DAMAGED = "The model is damaged, cut off or not what its name says{}. Export it again."


@dataclass(eq=False)
class FbxMesh:
    """A mesh as one node shows it: each node has its own materials, and may move the mesh within itself."""

    index: int
    name: str
    triangles: Floats
    material: Ints
    materials: dict[int, str]

    @property
    def pieces(self) -> list[tuple[str, Floats]]:
        """The name of each material, and its triangles."""
        used = np.unique(self.material).tolist()
        return [(self.materials.get(at, ""), self.triangles[self.material == at]) for at in used]


@dataclass(eq=False)
class FbxNode(ModelNode):
    scale: tuple[float, ...] = (1, 1, 1)
    """As its author set it. It is part of `transform`, which cannot tell along which axis a node is mirrored."""


class FbxScene(NamedTuple):
    roots: list[FbxNode]
    metres_per_unit: float
    to_y_up: Floats
    """The transform that turns the file's axes to right, up and front."""

    @property
    def to_metres(self) -> Floats:
        """The transform above the roots that gives metres with Y up."""
        return np.diag([*[self.metres_per_unit] * 3, 1]) @ self.to_y_up


class FbxParser:
    """Parses any number of files in one worker process, which starts with the first. Use it in a `with` block."""

    def __init__(self, progress: Progress = quietly) -> None:
        self._progress = progress
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def parse(self, data: bytes, is_obj: bool = False) -> FbxScene:
        """Raises InputError. No other file is opened."""
        answer = self._ask((data, is_obj, MAX_TRIANGLES))
        if "no library" in answer:
            raise missing_library(answer["no library"])
        if "error" in answer:
            raise InputError(_DAMAGED.format(f" ({quote(answer['error'])})"))
        check_triangles(answer["triangles"])
        with np.errstate(all="ignore"):
            return _scene(answer)

    def _ask(self, request: object) -> dict[str, Any]:
        process = self._process = self._process or _start_worker()

        def exchange() -> dict[str, Any]:
            assert process.stdin and process.stdout
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            answer: dict[str, Any] = pickle.load(process.stdout)
            return answer

        with ThreadPoolExecutor(1) as thread:  # this one stays free to notice a cancellation
            pending = thread.submit(exchange)
            try:
                while not wait([pending], timeout=0.1).done:
                    self._progress(0)
            except BaseException:
                process.kill()
                raise
        try:
            return pending.result()
        except (EOFError, OSError, pickle.UnpicklingError):
            self._stop()
            raise InputError(_DAMAGED.format("")) from None

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(OSError), process:  # leaving the block closes the pipes
                process.kill()
            process.wait()


def _start_worker() -> subprocess.Popen[bytes]:
    arguments = [worker.FLAG] if getattr(sys, "frozen", False) else ["-P", worker.__file__]
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _scene(answer: dict[str, Any]) -> FbxScene:
    meshes = [_triangles(mesh) for mesh in answer["meshes"]]
    found = answer["nodes"]
    check_nodes(len(found))
    check_triangles(sum(len(meshes[each["mesh"]][0]) for each in found if each["mesh"] is not None))
    # ufbx gives each matrix as four columns of three.
    matrices = np.tile(np.eye(4), (len(found), 3, 1, 1))
    matrices[:, :, :3] = np.array([each["matrices"] for each in found]).transpose(0, 1, 3, 2)
    check_points(matrices)
    nodes = []
    for each, (to_parent, to_world, mesh_to_node) in zip(found, matrices, strict=True):
        if each["parent"] is not None and not each["inherits_plainly"]:
            # FBX can pass a parent's scale on in other ways than by multiplying, which only the result shows.
            to_parent = np.linalg.pinv(matrices[each["parent"], 1]) @ to_world
        node = FbxNode(name=each["name"], transform=to_parent, scale=each["scale"])
        if (index := each["mesh"]) is not None:
            triangles, material = meshes[index]
            triangles = scene_tree.place(triangles, mesh_to_node)
            materials = dict(enumerate(each["materials"]))
            node.mesh = FbxMesh(index, answer["meshes"][index]["name"], triangles, material, materials)
        nodes.append(node)
    for node, each in zip(nodes, found, strict=True):
        if each["parent"] is not None:
            nodes[each["parent"]].children.append(node)
    unit = answer["metres_per_unit"]
    return FbxScene(nodes[0].children, unit if 0 < unit < np.inf else 1, _to_y_up(answer["axes"]))


def _triangles(mesh: dict[str, Any]) -> tuple[Floats, Ints]:
    """The triangles of a mesh, and the material of each. Loose points and edges are left out."""
    points = np.frombuffer(mesh["points"], np.float64).reshape(-1, 3)
    corners, faces, materials = (
        np.frombuffer(mesh[key], np.uint32).astype(np.intp) for key in ("corners", "faces", "materials")
    )
    first, sizes = faces.reshape(-1, 2).T
    polygons = np.flatnonzero(sizes >= 3)
    if not len(polygons):
        return np.empty((0, 3, 3)), polygons
    check_points(points)
    if corners.max() >= len(points):
        raise InputError(_DAMAGED.format(""))
    # Each corner gets a point of its own, so that a triangle's corners tell which polygon it was cut from.
    polygon, used = expand(first[polygons], sizes[polygons])
    points = points[corners[used]]
    cut = triangulate(points, np.arange(len(points)), sizes[polygons], quietly)
    materials = materials if len(materials) == len(sizes) else np.zeros_like(sizes)
    return points[cut], materials[polygons[polygon[cut[:, 0]]]]


def _to_y_up(axes: list[int]) -> Floats:
    """`axes` are right, up and front, each numbered +X, -X, +Y, -Y, +Z, -Z. Some files do not say."""
    transform = np.eye(4)
    if sorted(axis // 2 for axis in axes) == [0, 1, 2]:
        transform[:3] = [np.eye(4)[axis // 2] * (-1) ** axis for axis in axes]
    return transform
