"""The compiled loops behind the searches."""
