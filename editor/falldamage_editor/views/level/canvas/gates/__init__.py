"""Gates, keys and places to visit, in any picture of the level.

`../gate_map.py` says what there is, and `notes.py` which of it stands out. Each picture draws the bars itself, so that
walls hide them. `marks.py` chooses the badges and the lines between them, and `layer.py` draws those over the picture.
"""
