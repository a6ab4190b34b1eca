"""From the edges of the floor to ledges and their falls."""
