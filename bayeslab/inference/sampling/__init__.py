"""Approximate answers, each with its error and with a check on itself."""
