"""The picture of the level: the side view, the plan and 3D, with the camera and what is drawn on top."""
