"""The terrain of a side view. Its columns are cut at the corners, so it is exact.

pieces    the level's trapezoids, in metres and by role
columns   trapezoids -> spans
builder   spans -> heightfields, neighbours and edges
"""
