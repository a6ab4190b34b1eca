"""From the edges of a terrain to its ledges.

leaving   the fall from each edge, by the sweep that finds the moves
runs      in 3D, edges that share one fall -> straight ledges
table     the edges whose falls are drops -> Ledges
"""
