"""Ledges in a side view. This is a heightfield as in 3D, but its columns are cut at the corners, so it is exact.

pieces    the level's trapezoids, in metres and by role
columns   trapezoids -> the floors, water and kill volumes of each column, for one body
falls     the path from one edge to its landing
terrain   the columns as `moves` takes them, for the graph
fit       names the gaps that the body is too large for
survey    finds the edges, and calls these in order
"""
