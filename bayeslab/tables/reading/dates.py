"""Dates in their usual spellings."""

import re
from collections.abc import Iterable

import pandas as pd

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_TIME = r"(?:,?[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|utc|[-+]\d\d:?\d\d)?)?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)", re.ASCII)
_DATE = re.compile(
    rf"(?!\d\.\d\d?\.\d\d$)(?:{_YEAR_FIRST.pattern}|{_YEAR_LAST.pattern}"  # 1.2.10 is a version
    rf"|{_DAY}\.?[- ]{_MONTH}[- ,]+(?:\d{{4}}|\d\d)|{_MONTH} {_DAY},? \d{{4}}){_TIME}",
    re.IGNORECASE | re.ASCII,
)


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """None, unless the numbers past 12 all stand on one side."""
    matches = [match for text in texts if (match := _YEAR_LAST.match(text))]
    days_lead, days_follow = (any(int(match[i]) > 12 for match in matches) for i in (1, 2))
    return None if days_lead == days_follow else days_lead


def read_dates(
    name: str, texts: list[str], day_first: bool | None, notes: list[str]
) -> pd.DatetimeIndex:
    """A date for each text, or NaT. One order of day and month holds for the whole column."""
    matches = [match for text in texts if (match := _YEAR_LAST.match(text))]
    if day_first is None and (day_first := day_comes_first(texts)) is None:
        day_first = True
        for match in [match for match in matches if int(match[1]) != int(match[2])][:1]:
            notes.append(
                f"In {name!r}, {match[0]!r} was read with the day first. If that is wrong, say so."
            )
    for match in [match for match in matches if len(match[3]) == 2][:1]:
        notes.append(
            f"In {name!r}, the end of {match[0]!r} was read as a year between 1969 and 2068."
        )

    def standard(text: str) -> str | None:
        if not is_date(text):
            return None
        if match := _YEAR_FIRST.match(text):
            year, month, day = map(int, match.groups())
        elif match := _YEAR_LAST.match(text):
            day, month, year = map(int, match.group(1, 2, 3) if day_first else match.group(2, 1, 3))
            year += 0 if year > 99 else 1900 if year > 68 else 2000
        else:
            return text
        return f"{year:04}-{month:02}-{day:02}{text[match.end() :]}" if 0 < month <= 12 else None

    dates = pd.to_datetime(
        [standard(text) for text in texts], format="mixed", errors="coerce", utc=True
    )
    return dates.tz_localize(None).as_unit("us")
