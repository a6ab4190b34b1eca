import random

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from falldamage.errors import InputError
from falldamage.levels.readers.formats import read_level
from levels.blockouts import roles
from levels.readers.unity.projects import Scene, bounds, box, guid_of, link, mesh_collider, xyz
from levels.readers.unity.test_colliders_3d import saved_mesh

TOP, LID = 100, 200


@pytest.fixture
def crate(project):
    prefab = Scene()
    prefab.add("Lid", box(), at=(0, 1, 0), parent=prefab.add("Crate", box()))
    return project.save("Prefabs/Crate.prefab", prefab)


def test_each_instance_has_its_own_overrides(project, scene, crate):
    changes = [
        (TOP, "m_Name", "Wide"),
        (TOP + 1, "m_LocalPosition.x", 10),
        (TOP + 2, "m_Size.x", 4),
        (LID, "m_IsActive", 0),
    ]
    scene.instance(crate, [*changes, (999, "m_Name", "Gone from the prefab")])
    scene.instance(crate, parent=scene.add("Shelf", at=(0, 5, 0)))
    level = project.open(scene)
    assert bounds(level, "Wide") == [8, -0.5, -0.5, 12, 0.5, 0.5]
    assert bounds(level, "Lid") == [-0.5, 5.5, -0.5, 0.5, 6.5, 0.5]
    assert level.files == (project.assets / "Scenes/Level.unity", project.assets / "Prefabs/Crate.prefab")


@pytest.mark.parametrize(
    ("removed", "left"), [({"m_RemovedComponents": [TOP + 2]}, "Lid"), ({"m_RemovedGameObjects": [LID]}, "Crate")]
)
def test_removals(project, scene, crate, removed, left):
    scene.instance(crate, **removed)
    assert list(roles(project.open(scene))) == [left]


def test_a_child_and_a_component_are_added_to_an_instance(project, scene, crate):
    lid = scene.stand_in(scene.instance(crate), LID)
    scene.add("Handle", box(), at=(0, 1, 0), parent=lid)
    scene.attach(lid, box((3, 1, 1)))
    level = project.open(scene)
    assert bounds(level, "Handle") == [-0.5, 1.5, -0.5, 0.5, 2.5, 0.5]
    assert bounds(level, "Lid") == [-1.5, 0.5, -0.5, 1.5, 1.5, 0.5]


def test_the_scene_overrides_a_variant_which_overrides_its_base(project, scene, crate):
    variant = Scene()
    base = variant.instance(crate, [(LID + 2, "m_Size.x", 2), (LID + 2, "m_Size.z", 2)], m_RemovedComponents=[TOP + 2])
    scene.instance(
        project.save("Big.prefab", variant), [(base ^ (LID + 2), "m_Size.x", 6)], scene.add("Up", at=(0, 9, 0))
    )
    assert bounds(project.open(scene)) == [-3, 9.5, -1, 3, 10.5, 1]


def test_overrides_grow_a_list_and_change_its_items(project, scene):
    prefab = Scene()
    prefab.add("Hill", ("PolygonCollider2D", {"m_Points": {"m_Paths": [[xyz(0, 0), xyz(1, 0), xyz(1, 1)]]}}))
    path = "m_Points.m_Paths.Array.data[0].Array"
    changes = [(f"{path}.data[3].x", -4), (f"{path}.data[9].x", 99), (f"{path}.size", 4), (f"{path}.data[1].x", 2)]
    scene.instance(project.save("Hill.prefab", prefab), [(102, *change) for change in changes])
    assert bounds(project.open(scene)) == [-4, 0, 2, 1]


def test_an_override_links_to_a_mesh_in_the_scene(project, scene):
    prefab = Scene()
    prefab.add("Rock", mesh_collider(0))
    mesh = scene.record("Mesh", saved_mesh())
    scene.instance(project.save("Rock.prefab", prefab), [(102, "m_Mesh", link(mesh))])
    assert bounds(project.open(scene)) == [0, 0, 0, 2, 3, 4]


def as_before_2018(scene):
    text = str(scene).replace("\nPrefabInstance:", "\nPrefab:").replace("m_SourcePrefab", "m_ParentPrefab")
    text = text.replace("m_CorrespondingSourceObject", "m_PrefabParentObject")
    return text.replace("m_PrefabInstance", "m_PrefabInternal").replace("- component:", "- 4:")


def test_prefabs_from_before_2018(project, scene):
    prefab = Scene()
    prefab.add("Crate", box())
    prefab.record("Prefab", {"m_ParentPrefab": link(0), "m_RootGameObject": link(TOP), "m_IsPrefabParent": 1})
    instance = scene.instance(project.save("Crate.prefab", as_before_2018(prefab)), [(TOP + 1, "m_LocalPosition.y", 3)])
    scene.add("Handle", box(), at=(0, 1, 0), parent=scene.stand_in(instance, TOP))
    assert bounds(project.open(as_before_2018(scene))) == [-0.5, 2.5, -0.5, 0.5, 4.5, 0.5]


def test_unity_4_saved_instances_in_full_so_they_count_once(project, scene, crate):
    scene.records[scene.instance(crate)][1]["m_IsExploded"] = 1
    scene.add("Crate", box())
    assert len(project.open(as_before_2018(scene)).triangles) == 12


def test_a_prefab_opens_by_itself(project, crate):
    assert list(roles(read_level(project.assets / "Prefabs/Crate.prefab"))) == ["Crate", "Lid"]


def test_a_missing_prefab_keeps_its_name_its_place_and_what_was_added(project, scene):
    moved = [(77, "m_Name", "Player"), (78, "m_LocalPosition.y", 4), (78, "m_LocalRotation.w", 1)]
    scene.instance("a" * 32, moved)
    scene.attach(scene.stand_in(scene.instance("b" * 32, [(77, "m_Name", "Bridge"), *moved[1:]]), 77), box())
    level = project.open(scene)
    assert (level.starts, bounds(level, "Bridge")) == (((0, 4, 0),), [-0.5, 3.5, -0.5, 0.5, 4.5, 0.5])
    assert level.unread == tuple(
        f'A prefab, model or other file that "{name}" uses is missing. Its GUID is "{letter * 32}".'
        for name, letter in (("Player", "a"), ("Bridge", "b"))
    )


def test_a_prefab_that_contains_itself_is_unread(project, scene):
    for name, other in (("Hen", "Egg"), ("Egg", "Hen")):
        prefab = Scene()
        prefab.instance(guid_of(f"{other}.prefab"), parent=prefab.add(name, box()))
        project.save(f"{name}.prefab", prefab)
    scene.instance(guid_of("Hen.prefab"))
    scene.instance(guid_of("Scenes/Level.unity"))
    level = project.open(scene)
    assert list(roles(level)) == ["Hen", "Egg"]
    assert [each.split('"')[1] for each in level.unread] == ["Assets/Hen.prefab", "Assets/Scenes/Level.unity"]
    assert all("It contains itself" in each for each in level.unread)


@pytest.mark.parametrize(("depth", "copies", "cause"), [(12, 10, "million nodes"), (60, 1, "nested more than")])
def test_too_many_copies_are_refused_before_any_is_made(project, crate, depth, copies, cause):
    for number in range(depth):
        prefab = Scene()
        for _ in range(copies):
            prefab.instance(crate)
        crate = project.save(f"{number}.prefab", prefab)
    with pytest.raises(InputError, match=rf"Level\.unity.*{cause}"):
        project.open(prefab)


@pytest.mark.parametrize("seed", range(8))
def test_nested_prefabs_put_a_box_where_their_transforms_multiply_to(project, seed):
    """Each layer wraps the one before, and moves the innermost box anew by its ID as that layer knows it."""
    chance = random.Random(seed)
    inner = Scene()
    target = inner.add("Box", box(), parent=inner.add("Top")) + 1
    around = np.eye(4)
    for depth in range(chance.randint(1, 5)):
        place, at = ([chance.uniform(-9, 9) for _ in "xyz"] for _ in range(2))
        rotation, scale = Rotation.random(random_state=seed * 9 + depth), [chance.choice([-1, 0.5, 2]) for _ in "xyz"]
        outer = Scene()
        parent = outer.add("Group", at=at, rotation=rotation.as_quat().tolist(), scale=scale)
        changes = [(target, f"m_LocalPosition.{axis}", value) for axis, value in zip("xyz", place, strict=True)]
        record = outer.records.pop(outer.instance(project.save(f"{depth}.prefab", inner), changes, parent))
        instance = outer.record(*record[:2], chance.randrange(-(2**63), 2**63))
        target, inner = (instance ^ target) & (2**63 - 1), outer
        around = np.vstack([np.column_stack([rotation.as_matrix() * scale, at]), (0, 0, 0, 1)]) @ around
    level = project.open(inner)
    middle = (level.triangles.min(axis=(0, 1)) + level.triangles.max(axis=(0, 1))) / 2
    assert middle == pytest.approx((around @ (*place, 1))[:3])
    assert level.shell.tolist() == [1] * 12
