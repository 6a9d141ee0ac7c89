"""Results as sentences, tables of text, and Python."""
