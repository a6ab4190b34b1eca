"""Reading and writing preset files."""
