"""The flat picture: a 2D level from the side, or a 3D level as a plan."""
