"""Ledges in 3D. The method and its words are those of a navmesh builder such as Recast.

    geometry            the triangles in metres, each with its role
    columns             where the columns stand: close together, but for `open_ground`
    raster, fragments   triangles -> a heightfield: a grid of columns, each with spans of solid height
    world               the heightfields of solids, water and kill volumes, for one body
    borders             walkable spans -> their neighbours, and the border edges where the floor ends
    passages            measures again, more finely, where a tight door may have closed
    falls               where the body lands from each border edge, by way of `trajectories` if it runs or jumps
    runs                border edges -> straight ledges
    survey              calls these in order, and `moves` for the graph; `drawing` makes plans and sections

Data is held as tables: named tuples of equally long arrays, with one row for each span, edge or body.
"""
