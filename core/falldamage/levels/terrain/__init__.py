"""A level as columns, for one body.

    grid, heightfield   columns, and the spans of solid height in each; a side view is a grid of one row
    wide_columns        over the open ground of a large level, one column stands for many
    terrain             what a body meets above and below itself, how it slides, and where the floor ends
    side/, mesh/        the two builders, from trapezoids and from triangles

From here on a point is always (east, north, up), and a side view lies at north 0. Data is held as tables: named tuples
of equally long arrays, with one row for each span, edge or body.
"""
