"""The survey of a side view, and that of a 3D level."""
