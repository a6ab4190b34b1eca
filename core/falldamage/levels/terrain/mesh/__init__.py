"""The terrain of a 3D level. The method and its words are those of a navmesh builder such as Recast.

geometry                     the triangles in metres, each with its role
blocks                       upright blocks -> their tops, which saves work
spacing, open_ground         where the columns stand
raster, contact, fragments   triangles -> spans
world                        the heightfields of solids, water and kill volumes
builder                      walkable spans -> neighbours and edges
"""
