"""The file of a project: its schema, the upgrade of older ones, and reading and writing."""
