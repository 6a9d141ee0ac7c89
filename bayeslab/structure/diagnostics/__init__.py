"""Judge a search: against others, against a known truth, and on resampled rows."""
