"""Graphs and searches, laid out for the scripts in ``web/`` to draw."""
