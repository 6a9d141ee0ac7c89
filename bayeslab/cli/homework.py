"""The command that marks homework."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

import bayeslab as bl
from bayeslab.cli.options import Output, check_output, write_or_print


def mark(
    worksheet: Annotated[Path, Argument(metavar="WORKSHEET", help="The file that was handed out.")],
    folder: Annotated[Path, Argument(metavar="FOLDER", help="The files that were handed in.")],
    output: Output = None,
) -> None:
    """Mark students' answers to a worksheet, as CSV."""
    from bayeslab.tables.writing import to_csv

    check_output(output, ".csv")
    marks = bl.homework.mark(worksheet, folder)
    write_or_print(to_csv(marks), output)
    for file, problem in zip(marks["file"], marks["problem"], strict=True):
        if problem:
            print(f"{file!r}: {problem}", file=sys.stderr)
