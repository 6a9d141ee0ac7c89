"""What the pages share: the workspace, widgets, the graph component, and the server."""
