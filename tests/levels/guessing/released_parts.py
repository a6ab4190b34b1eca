"""The geometry that a role saved under each key applies to. Run it with any version of the core on the path.

python released_parts.py OUTPUT LEVEL...
"""

import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from bs4.dammit import UnicodeDammit


def geometry_by_key(level):
    """In 3D a set of triangles, as hashes. In a side view twice the area of the shapes."""
    found = {}
    for index, part in enumerate(level.parts):
        if hasattr(level, "pieces"):
            left, right, top_left, top_right, bottom_left, bottom_right = level.pieces[index].T
            own = float(((right - left) * (bottom_left + bottom_right - top_left - top_right)).sum())
        else:
            middles = level.triangles[level.part == index].mean(axis=1).round(2) + 0.0
            own = set((middles @ np.array([1, np.pi, np.e])).round(6).tolist())
        for key in {part.key, getattr(part, "former_key", ""), *getattr(part, "former_keys", ())} - {""}:
            found[key] = own if key not in found else found[key] | own if isinstance(own, set) else found[key] + own
    return found


class Reading(str):
    """Stands in for the answer of the library that version 2 decoded with, which is no longer installed."""

    could_be_from_charset = ("utf_8",)


if __name__ == "__main__":
    sys.modules["charset_normalizer"] = SimpleNamespace(
        from_bytes=lambda data, **_: [Reading(UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup)]
    )
    try:
        from falldamage.levels.readers.formats import read_level
    except ImportError:
        from falldamage.levels.formats import read_level

    levels = {}
    for path in sys.argv[2:]:
        try:
            levels[path] = geometry_by_key(read_level(path))
        except Exception as error:  # no role was saved for a level that did not open
            print(path, error)
    Path(sys.argv[1]).write_bytes(pickle.dumps(levels))
