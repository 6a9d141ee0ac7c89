"""A script that turns a workbook on its input into JSON on its output.

It has a process to itself, with a cap on memory, because the reader makes room for every cell up
to the last one in use, and aborts when it cannot.
"""

import contextlib
import csv
import io
import json
import sys

from python_calamine import CalamineWorkbook

_MEMORY = 2**31


def main(wanted: str, decimal: str) -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # not every system has the cap
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    names = [wanted] if wanted in book.sheet_names else book.sheet_names
    sheets = [book.get_sheet_by_name(name) for name in names]
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    rows = largest.to_python(skip_empty_area=False) if largest.height else []
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        writer.writerow([_text(value, decimal) for value in row])
    json.dump([book.sheet_names, largest.name, text.getvalue()], sys.stdout)


def _text(value: object, decimal: str) -> str:
    """On one line, so that lines have the numbers of the sheet's rows."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if isinstance(value, float):
        return str(value).replace(".", decimal)
    return " ".join(str(value).splitlines())


if __name__ == "__main__":
    main(*sys.argv[1:])
