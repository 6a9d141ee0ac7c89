"""The panels beside the graph, a file for each tab."""
