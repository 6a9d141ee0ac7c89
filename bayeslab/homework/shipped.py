"""The worksheets that come with bayeslab. They follow the lessons."""

from functools import cache

from bayeslab.homework.files import read_worksheet
from bayeslab.homework.worksheet import Worksheet
from bayeslab.samples import FOLDER


@cache
def shipped_worksheets() -> list[Worksheet]:
    return [read_worksheet(path) for path in sorted((FOLDER / "worksheets").glob("*.json"))]
