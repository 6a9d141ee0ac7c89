"""Solve influence diagrams: the best choices, and what information is worth."""
