"""Exact answers: by variable elimination, by a junction tree, and row by row."""
