import base64
import gzip
import json
import struct
import zlib

import pytest
import zstandard

from falldamage import InputError
from falldamage.levels import limits, trapezoids
from falldamage.levels.readers.formats import read_level
from levels.maps import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TILESET,
    box,
    drops,
    object_layer,
    roles,
    save,
    surveyed,
    tile_layer,
    tiled,
)

PICTURE, DROPS = ".#. .#. ###", [(1, 0, 2), (2, 0, 2)]
GIDS = tile_layer(PICTURE)["data"]
RAW = struct.pack("<9I", *GIDS)
PACKED = {"": RAW, "zlib": zlib.compress(RAW), "gzip": gzip.compress(RAW), "zstd": zstandard.compress(RAW)}
CSV = f'<data encoding="csv">\n{",".join(map(str, GIDS))}\n</data>'
EMBEDDED = '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><image source="gone.png"/></tileset>'


def tmx(data=CSV, tileset=EMBEDDED, more="", head=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n{head}'
        f'<map orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">\n{tileset}\n'
        f'<layer name="Ground é" width="3" height="3">{data}</layer>\n{more}</map>\n'
    )


def extent(path):
    """Left, top, right, bottom of the last part, in pixels."""
    return trapezoids.extent(read_level(path).pieces[-1]).ravel().tolist()


@pytest.mark.parametrize("compression", PACKED)
def test_base64_is_read_in_both_formats(tmp_path, compression):
    text = base64.b64encode(PACKED[compression]).decode()
    xml = tmx(f'<data encoding="base64" compression="{compression}">\n  {text}\n </data>')
    layer = tile_layer(PICTURE) | {"encoding": "base64", "compression": compression, "data": text}
    assert drops(surveyed(save(tmp_path / "a.tmx", xml))) == DROPS
    assert drops(surveyed(save(tmp_path / "a.json", tiled(layer)))) == DROPS


def test_tiles_as_xml_elements_under_an_old_doctype_are_read(tmp_path):
    data = "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS) + "</data>"
    assert drops(surveyed(save(tmp_path / "a.tmx", tmx(data, head='<!DOCTYPE map SYSTEM "map.dtd">')))) == DROPS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("suffix", [".tmx", ".TMJ", ".json"])
def test_files_are_read_as_people_save_them(tmp_path, encoding, suffix):
    folder, link = tmp_path / "Mes niveaux été", "jeu de tuiles\\pavé.tsx"
    as_json = tiled(tile_layer(PICTURE, "Ground é"), tilesets=[{"firstgid": 1, "source": link}])
    text = json.dumps(as_json, indent=1, ensure_ascii=False)
    text = tmx(tileset=f'<tileset firstgid="1" source="{link}"/>') if suffix == ".tmx" else text
    for name, content in {f"a{suffix}": text, link.replace("\\", "/"): EMBEDDED}.items():
        save(folder / name, "").write_bytes(content.replace("\n", "\r\n").encode(encoding))
    assert roles(folder / f"a{suffix}") == {"Ground é": "solid"}
    assert [path.name for path in read_level(folder / f"a{suffix}").files] == [f"a{suffix}", "pavé.tsx"]


def test_an_infinite_map_joins_its_chunks_and_has_no_sides(look):
    chunks = [tile_layer(".# .# ##") | {"x": -2, "y": -3}, tile_layer("#. #. ##") | {"x": 0, "y": -3}]
    level = tiled({"type": "tilelayer", "name": "Ground", "chunks": chunks}, infinite=True)
    assert drops(look(level)) == [(-2, -1, None), (-1, -3, 2), (1, -3, 2), (2, -1, None)]


def test_groups_hand_down_their_offsets_and_their_role(look, tmp_path):
    inner = {"type": "group", "name": "East", "offsety": 8, "layers": [tile_layer(PICTURE, "A") | {"offsetx": 16}]}
    level = tiled({"type": "group", "name": "Collision", "offsetx": 32, "visible": False, "layers": [inner]}, width=3)
    assert drops(look(level)) == [(4, 0.5, 2), (5, 0.5, 2)]
    assert roles(tmp_path / "level.tmj") == {"Collision/East/A": "solid"}


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, [0, 0, 4, 8]),
        (FLIP_X, [12, 0, 16, 8]),
        (FLIP_Y, [0, 8, 4, 16]),
        (FLIP_DIAGONAL, [0, 0, 8, 4]),
        (FLIP_DIAGONAL | FLIP_X, [8, 0, 16, 4]),  # a quarter turn clockwise
        (FLIP_DIAGONAL | FLIP_X | FLIP_Y, [8, 12, 16, 16]),
        (1 << 28, [0, 0, 4, 8]),  # a hexagonal map's flag, left behind
    ],
)
def test_a_collision_shape_is_flipped_with_its_tile(tmp_path, flips, expected):
    tileset = TILESET | {"tiles": [{"id": 0, "objectgroup": {"objects": [box(0, 0, 0.25, 0.5)]}}]}
    level = tiled(tile_layer("#", gids={"#": 1 | flips}), tilesets=[tileset])
    assert extent(save(tmp_path / "a.tmj", level)) == expected


@pytest.mark.parametrize(
    ("tileset", "expected"),
    [
        ({"tilewidth": 32, "tileheight": 48}, [0, -32, 32, 16]),
        ({"tilewidth": 32, "tileheight": 48, "tilerendersize": "grid"}, [0, 0, 16, 16]),
        ({"tilewidth": 32, "tilerendersize": "grid", "fillmode": "preserve-aspect-fit"}, [0, 4, 16, 12]),
        ({"tileoffset": {"x": 2, "y": 3}}, [2, 3, 18, 19]),
        ({"tiles": [{"id": 0, "imagewidth": 8, "imageheight": 4}]}, [0, 12, 8, 16]),
        ({"tiles": [{"id": 0, "imagewidth": 80, "imageheight": 40, "width": 8, "height": 4}]}, [0, 12, 8, 16]),
    ],
)
def test_a_tile_stands_on_the_bottom_left_of_its_cell(tmp_path, tileset, expected):
    assert extent(save(tmp_path / "a.tmj", tiled(tile_layer("#"), tilesets=[TILESET | tileset]))) == expected


@pytest.mark.parametrize(
    ("thing", "alignment", "expected"),
    [
        ({}, "", [160, 160, 192, 176]),
        ({"rotation": 90}, "", [144, 160, 160, 192]),
        ({"ellipse": True}, "", [160, 160, 192, 176]),
        ({"capsule": True}, "", [160, 160, 192, 176]),
        ({"gid": 1}, "unspecified", [160, 144, 192, 160]),
        ({"gid": 1, "rotation": 90}, "", [160, 160, 176, 192]),
        ({"gid": 1}, "topleft", [160, 160, 192, 176]),
        ({"gid": 1}, "center", [144, 152, 176, 168]),
        ({"gid": 1}, "bottomright", [128, 144, 160, 160]),
    ],
)
def test_objects_are_sized_aligned_and_turned(tmp_path, thing, alignment, expected):
    level = tiled(object_layer(box(10, 10, 2, 1, **thing)), tilesets=[TILESET | {"objectalignment": alignment}])
    assert extent(save(tmp_path / "a.tmj", level)) == pytest.approx(expected)


def test_a_template_brings_its_shape_class_and_own_tileset(tmp_path):
    shape = '<objectgroup><object x="0" y="0" width="16" height="4"/></objectgroup>'
    save(tmp_path / "parts/t.tsx", f'<tileset tilewidth="16" tileheight="16"><tile id="2">{shape}</tile></tileset>')
    plank = '<object class="OneWay" gid="3" width="16" height="16"/>'
    save(tmp_path / "parts/plank.tx", f'<template><tileset firstgid="1" source="t.tsx"/>{plank}</template>')
    things = '<objectgroup name="Things"><object template="parts/plank.tx" x="8" y="32" width="48"/></objectgroup>'
    path = save(tmp_path / "a.tmx", tmx(more=things))
    assert roles(path)["Things: OneWay"] == "one-way"
    assert extent(path) == [8, 16, 56, 20]


def test_a_tileset_from_before_tiled_1_2_is_read(tmp_path):
    tileset = TILESET | {"tiles": {"1": {"type": "Lava"}}, "tileproperties": {"0": {"collides": True}}}
    level = tiled(tile_layer("#/", "World"), tilesets=[tileset])
    assert roles(save(tmp_path / "a.json", level)) == {"World: collides": "solid", "World: Lava": "kill"}


@pytest.mark.parametrize(
    "expected",
    [
        {"Terrain": "solid", "Platforms": "solid", "Water": "water", "Coins": "ignore", "bg walls": "ignore"},
        {"Collision": "solid", "Ground": "ignore", "Lava": "kill", "Slimes": "ignore", "One Way Platforms": "one-way"},
        {"Tile Layer 1": "ignore", "NoFallDamage": "no-fall-damage"},
    ],
)
def test_roles_are_guessed_from_the_names_of_layers(tmp_path, expected):
    assert roles(save(tmp_path / "a.tmj", tiled(*(tile_layer("#", name) for name in expected)))) == expected


def test_roles_are_guessed_from_shapes_classes_and_properties(tmp_path):
    def having(**values):
        return box(0, 0, 1, 1, properties=[{"name": name, "value": value} for name, value in values.items()])

    things = [
        having(collides=True, oneWay=True),
        having(solid=False),
        having(type="water"),
        box(0, 0, 1, 1, name="Box 2"),
    ]
    assert roles(save(tmp_path / "a.tmj", tiled(tile_layer("#/", "Main"), object_layer(*things, name="Things")))) == {
        "Main": "ignore",
        "Main: tiles with shapes": "solid",
        "Things: oneWay": "one-way",
        "Things: not solid": "ignore",
        "Things: water": "water",
        "Things: Box": "ignore",
    }


def test_markers_and_triggers_are_read_by_the_layer_that_they_are_in(tmp_path):
    layers = {"Collision": "start", "Enemies": "spawn", "Triggers": "KillZone", "Objects": "Player"}
    level = tiled(*(object_layer(box(1, 2, 1, 2, name=name), name=layer) for layer, name in layers.items()))
    path = save(tmp_path / "a.tmj", level)
    assert roles(path) == {"Collision: start": "solid", "Enemies: spawn": "ignore", "Triggers: KillZone": "kill"}
    assert read_level(path).starts == ((24, 64),)


BOMB = base64.b64encode(zlib.compress(bytes(2**21))).decode()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (tmx()[:-40], r"line \d+: This is not valid XML"),
        (tmx().replace("orthogonal", "isometric"), '"isometric". Only an orthogonal'),
        (tmx(tileset='<tileset firstgid="1" source="unopened://t.tsx"/>'), "never a URL"),
        (tmx(tileset='<tileset firstgid="1" source="a.tmx"/>').replace("Ground", "A"), "Nothing solid.*not a tileset"),
        (tmx(head='<!DOCTYPE map [<!ENTITY a "b">]>'), "entities"),
        (tmx('<data encoding="csv">1,2</data>'), '"Ground é", there are 2 tiles where its size needs 9'),
        (tmx('<data encoding="csv">1,x</data>'), "damaged"),
        (tmx('<data encoding="base64" compression="zlib">AAAA</data>'), "zlib data is damaged"),
        (tmx(f'<data encoding="base64" compression="zlib">{BOMB}</data>'), "larger than the limit"),
        (tmx().replace('tilewidth="16"', 'tilewidth="nan"', 1), '"tilewidth" must be a number'),
        (tmx(more="<group>" * 100 + "</group>" * 100), "nesting"),
        (EMBEDDED, "tileset, not a map"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_map_is_refused_with_its_name_and_the_cause(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match=rf"a\.tmx.*{cause}"):
        read_level(save(tmp_path / "a.tmx", text))
