"""Immutable values: variables, graphs, factors and networks."""
