"""Judge searches and models: against a known truth, and against each other."""
