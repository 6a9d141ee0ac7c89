"""Users' files as DataFrames, and what to tell about them."""
