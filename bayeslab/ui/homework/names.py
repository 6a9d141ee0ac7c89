"""The names of homework's downloads."""

import re


def file_name(*parts: str) -> str:
    """
    >>> file_name("Week 1: Bayes' theorem", "s/1024")
    'Week-1-Bayes-theorem-s-1024.json'
    """
    words = re.findall(r"\w+", " ".join(parts))
    return f"{'-'.join(words)[:100] or 'homework'}.json"
