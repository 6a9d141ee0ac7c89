"""Which cells become blank: marks for a missing value, and strays among numbers or dates."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bayeslab.errors import listing
from bayeslab.tables.reading.cells import Cells

ALWAYS_MISSING = frozenset(
    {
        "",
        "?",
        "nan",
        "null",
        "n/a",
        "#n/a",
        "<na>",
        "\\n",
        "#div/0!",
        "#value!",
        "#ref!",
        "#num!",
        "#null!",
    }
)
# Among words these may be answers: no pet, North America.
MISSING_AMONG_NUMBERS = frozenset(
    {
        "na",
        "none",
        "missing",
        "unknown",
        ".",
        "-",
        "--",
        "–",
        "—",
        "..",
        "n.a.",
        "nd",
        "inf",
        "-inf",
    }
)
COULD_BE_ANSWERS = frozenset({"none", "unknown", "nd", "inf", "-inf"})
_ZERO_DECIMALS = re.compile(r"(?<=\d)[.,]00?$")


def without_marks(column: Cells, marks: Sequence[str]) -> Cells:
    """Blank the user's marks. The mark -200 also stands for -200.0 and -200,0."""
    if not marks:
        return column

    def is_mark(text: str) -> bool:
        return text in marks or _ZERO_DECIMALS.sub("", text) in marks

    return replace(column, texts=["" if is_mark(text.strip()) else text for text in column.texts])


def accept_as(
    kind: str,
    column: Cells,
    readable: NDArray[np.bool_],
    is_missing: NDArray[np.bool_],
    is_asked: bool,
    notes: list[str],
) -> bool:
    """Whether the column is of this kind. A few stray cells are given up for it, and told."""
    strays = np.flatnonzero(~readable & ~is_missing)
    n_cells = column.uses[strays].sum() if len(strays) else 0
    if not is_asked:
        if not readable.any():
            return False
        if n_cells and (readable.sum() <= 10 or n_cells > column.uses[readable].sum() / 10):
            return False
    if n_cells:
        examples = listing((column.texts[i] for i in strays), 3)
        notes.append(
            f"{column.name!r} holds {kind}, so {examples} became blank ({n_cells:,} of its cells)."
        )
    return True
