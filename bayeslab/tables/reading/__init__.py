"""The steps from a file to a table: find it, split it into cells, and tell what they mean."""
