"""The files of SPSS, Stata and SAS, with their labels and their declared missing values."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from bayeslab.errors import BayesLabError, counted, listing
from bayeslab.model.variable import state_name
from bayeslab.tables.files import File
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.reading.apart import read_apart
from bayeslab.tables.reading.cells import Cells, Written, check_table_size
from bayeslab.tables.reading.header import distinct_headings

# By pyreadstat's name for the kind: its program, and how such a file starts.
KINDS = {
    "sav": ("SPSS", rb"\$FL[23]@"),
    "dta": ("Stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
    "sas7bdat": ("SAS", rb"\x00{12}\xc2\xea\x81\x60"),
    "xport": ("SAS", rb"HEADER RECORD\*{7}LIB"),
}
_MOST_STEPS_OF_A_SCALE = 11


def kind_of(start: bytes) -> str | None:
    return next((kind for kind, (_, mark) in KINDS.items() if re.match(mark, start)), None)


def read_statistics(
    file: File, kind: str, options: ReadOptions, notes: list[str]
) -> tuple[list[Written], dict[str, str]]:
    """The columns, and their labels by name."""
    refusal = (
        f"{file.name!r} cannot be read as a file of {KINDS[kind][0]}: it is damaged, cut short, locked, "
        "or too large. Save it again, or as CSV."
    )
    variables = read_apart(file.whole(), [kind], refusal)
    if not variables or not variables[0]["rows"]:
        raise BayesLabError(f"{file.name!r} has no rows, or is cut short. Save it again.")
    check_table_size(file.name, len(variables[0]["rows"]), len(variables))
    names = distinct_headings([variable["name"] for variable in variables], len(variables), notes)
    named = list(zip(names, variables, strict=True))
    columns = [_column(name, variable, options, notes) for name, variable in named]
    labels = {name: each["label"] for name, each in named if each["label"] not in ("", name)}
    return columns, labels


def _column(name: str, variable: dict[str, Any], options: ReadOptions, notes: list[str]) -> Written:
    rows = np.array(variable["rows"])
    labels = _distinct_labels(dict(variable["value_labels"]))
    values = _without_declared_missing(name, variable, labels, options, notes)
    known = [value for value in values if value is not None]
    are_numbers = not any(isinstance(value, str) for value in known)
    labelled = [value for value in known if value in labels]
    is_a_scale = len(labelled) == len(known) or len(known) <= _MOST_STEPS_OF_A_SCALE
    if labelled and options.types.get(name) != "number":
        if is_a_scale or not are_numbers:
            text_of = {value: labels.get(value, state_name(value)) for value in sorted(known)}
            return Cells(
                name, [text_of.get(value, "") for value in values], rows, tuple(text_of.values())
            )
        meanings = listing((f"{state_name(value)} = {labels[value]}" for value in labelled), 3)
        notes.append(f"{name!r} was read as numbers, though some have labels: {meanings}.")
    if not are_numbers:
        return Cells(name, [value or "" for value in values], rows)
    numbers = np.array(values, float)
    if variable["is_single_precision"]:  # 5.1 and not 5.099999904
        numbers = numbers.astype(np.float32).astype(str).astype(float)
    if (np.abs(numbers) < 2**53).all() and (numbers % 1 == 0).all():
        numbers = numbers.astype(np.int64)
    return pd.Series(numbers[rows], name=name)


def _without_declared_missing(
    name: str,
    variable: dict[str, Any],
    labels: dict[Any, str],
    options: ReadOptions,
    notes: list[str],
) -> list[Any]:
    """The variable's distinct values, with None for those in a range that means missing."""
    values = list(variable["values"])
    uses = np.bincount(variable["rows"])
    blanked: Counter[str] = Counter()
    for i, value in enumerate(values):
        if value is None or not any(_lies_in(value, *ends) for ends in variable["missing"]):
            continue
        shown = labels.get(value, state_name(value))
        is_letter = isinstance(value, str) and len(value) == 1  # Stata's .a, which is no number
        if is_letter or shown not in options.keep_values:
            blanked[shown] += int(uses[i])
            values[i] = None
    if blanked:
        n_rows = counted(blanked.total(), "row")
        notes.append(
            f"In {name!r}, the file declares {listing(blanked, 4)} to mean missing ({n_rows})."
        )
    return values


def _lies_in(value: Any, low: Any, high: Any) -> bool:
    return isinstance(value, str) == isinstance(low, str) and low <= value <= high


def _distinct_labels(labels: dict[Any, str]) -> dict[Any, str]:
    """Two codes with one label stay two states."""
    times = Counter(labels.values())
    return {
        code: label if times[label] == 1 else f"{label} ({state_name(code)})"
        for code, label in labels.items()
        if label.strip()
    }
