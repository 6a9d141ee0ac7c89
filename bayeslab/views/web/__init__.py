"""The scripts and styles that draw the graphs in a browser."""
