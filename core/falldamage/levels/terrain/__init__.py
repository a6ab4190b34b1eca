"""A level as columns, for one body."""
