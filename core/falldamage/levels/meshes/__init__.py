"""Readers of triangle meshes: glTF and OBJ."""
