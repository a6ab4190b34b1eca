"""Gates, keys and places to visit, in any picture of the level.

`gate_map.py` says what there is, and `notes.py` which of it stands out. Each picture draws the bars itself, so that
walls hide them. `layer.py` draws the rest over the picture, with the signs of `badges.py`.
"""
