"""The searches that look for the graph with the best score."""
