"""The picture of a 3D level in perspective, drawn with OpenGL."""
