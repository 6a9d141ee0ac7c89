"""Users' text stays text: Streamlit reads Markdown in messages and labels, and fetches its images."""

import re

from bayeslab.errors import BayesLabError

# What Streamlit turns into a link, an icon or an arrow even when it is escaped.
_STUBBORN = re.compile(r"://|www\.|@|:\S+:|[<>~-]=|->|<-|--", re.IGNORECASE)
_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")


def plain(text: object) -> str:
    r"""Markdown that shows exactly this text, on one line.

    >>> print(plain("![a](b) at www.example.org"))
    \!\[a\]\(b\) at ` www.example.org `
    """
    return " ".join(map(_word, str(text).split()))


def _word(word: str) -> str:
    if not _STUBBORN.search(word):
        return _PUNCTUATION.sub(r"\\\1", word)
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    return f"{fence} {word} {fence}"


def cut_points(text: str) -> list[float]:
    words = re.findall(r"[^\s;]+", text.replace(", ", " "))
    try:
        return sorted({float(word) for word in words})
    except ValueError:
        raise BayesLabError(
            f"The cut points {text!r} are not all numbers. Type them like this: 18.5 25 30"
        ) from None
