"""Score classifiers on rows that they have not seen."""
