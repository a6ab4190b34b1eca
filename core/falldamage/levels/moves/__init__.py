"""From a level's columns to its graph of moves. Both surveys come here, so a side view and 3D have the same moves.

    grid, heightfield   columns, and the spans of solid height in each; a side view is a grid of one row
    wide_columns        over the open ground of a large level, one column stands for many
    terrain             what a body meets below itself, and how it slides
    patches, swimming   floors and water, cut into nodes
    fixtures            ladders, platforms, pads, teleporters and goals, as boxes that catch the body
    takeoffs, aiming    where a body leaves the floor, and which way
    steering            its flight; `landing` turns what it passes over into moves
    builder             calls these in order, outward from the start points
    walking             pulls a walk taut, to measure and to draw it

In here a point is always (east, north, up), and a side view lies at north 0.
"""
