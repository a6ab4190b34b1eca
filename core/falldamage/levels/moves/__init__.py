"""From a terrain to its graph of moves.

stretches, sweep    flies bodies through the terrain, and reports what they meet; `airborne` is one body's motion
flights             the bodies that are flown, each with the move that it would become
abilities/          one module for each thing that the player can do
patches, fixtures   the nodes: floors, and the boxes that catch a body; `layout` gathers them
gateways, gated     where a body is in a gate or touches a key, and what that means for the nodes
takeoffs, aiming    where a body leaves the floor, and which way; `scouting` looks for more such places
flying, landing     take-offs -> the abilities' stretches -> the sweep -> moves; `walls` is what some abilities share
exploring           plain moves, outward from the start points, into `connections`; `builder` makes the graph of it
combining           then the moves that take more, within an `effort`, by `thinning` the bodies in the air
higher_jumps        the same sweep with other Jump Heights, for the cures; `missing_moves` with other components
settling, walking   where each marker comes to rest; a walk pulled taut
standing, retracing what holds the feet where a real body stood; where a flight from there gets to
"""
