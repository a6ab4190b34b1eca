"""Side-view levels: the Tiled and LDtk readers, and the survey of what they read."""
