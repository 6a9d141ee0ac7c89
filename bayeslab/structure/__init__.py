"""Learn which variables are joined, and in which direction."""
