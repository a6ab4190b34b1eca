"""What the editor needs to draw a surveyed level, and to point at its parts."""
