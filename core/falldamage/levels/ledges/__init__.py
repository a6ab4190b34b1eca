"""From the edges of a terrain to its ledges.

leaving    the fall from each edge by a step, a run or a jump, by the sweep that finds the moves
running    the falls at every other speed, with the direction held
worst      which of an edge's falls could be the worst, whatever the rule
stairs     the heads of stairs that a runner flies down, which count as edges too
runs       in 3D, edges that share their falls -> straight ledges
table      the edges whose falls are drops -> Ledges and Falls
showing    one ledge's falls side by side, and their arcs
"""
