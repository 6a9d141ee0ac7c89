"""The last chapter of a search: from the sparse outline to a network that answers as its rows do."""
