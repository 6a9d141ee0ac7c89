"""Read new rows for a model, in the way that its training table was read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from bayeslab.errors import distinct_names, warn
from bayeslab.model.variable import Variable
from bayeslab.tables.files import File, Source
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.read import split_file
from bayeslab.tables.reading.cells import Cells, Written
from bayeslab.tables.reading.meaning import case_is_an_accident, interpret
from bayeslab.tables.writing import unguarded


def read_verbatim(
    source: Source,
    variables: Mapping[str, Variable],
    cleaning: Mapping[str, Any] | None = None,
    **options: Any,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """New rows for a model: as its ``variables`` take them, and as they were written.

    A few rows are too few to guess from, so the model says which columns are numbers or words.
    ``cleaning`` has the missing marks and the merges of the table that it was trained on.
    """
    chosen, notes = ReadOptions.of(options), list[str]()
    trained = ReadOptions.of(cleaning or {})
    chosen = replace(chosen, na_values=(*chosen.na_values, *trained.na_values))
    if chosen.header is None and not all(name.startswith("column ") for name in variables):
        chosen = replace(chosen, header=True)
    report, written = split_file(File.of(source), chosen, notes, verbatim=True)
    cells = [Cells.of(column) for column in written]
    chosen.check_columns([column.name for column in cells])
    words = {
        name: v.states for name, v in variables.items() if not (v.cuts or _are_numbers(v.states))
    }
    types = {name: "number" for name, v in variables.items() if v.cuts} | dict.fromkeys(
        words, "category"
    )
    states = distinct_names(state for own in words.values() for state in own)
    chosen = replace(
        chosen, types={**types, **chosen.types}, keep_values=(*chosen.keep_values, *states)
    )
    table = interpret(_named_as(cells, variables, notes), report.delimiter or ",", chosen, notes)
    for name in words.keys() & set(table.select_dtypes("category")):
        table[name] = table[name].map(
            lambda word, name=name: _as_trained(word, words[name], trained.merge.get(name, {})),
            na_action="ignore",
        )
    if notes:
        warn(f"{report.name}: {' '.join(notes)}")
    return table, pd.DataFrame(
        {c.name: pd.Index(map(unguarded, c.texts), dtype=object)[c.rows] for c in cells}
    )


def _are_numbers(states: Sequence[str]) -> bool:
    numbers = pd.to_numeric(pd.Series(states), errors="coerce")
    return numbers.notna().all() and not any(s[:1] == "0" and s[1:2].isdigit() for s in states)


def _named_as(columns: list[Cells], wanted: Collection[str], notes: list[str]) -> list[Written]:
    """A column stands in for an absent one whose name differs only in case."""
    absent = {name.casefold(): name for name in set(wanted) - {column.name for column in columns}}
    named: list[Written] = []
    for column in columns:
        name = (
            column.name
            if column.name in wanted
            else absent.pop(column.name.casefold(), column.name)
        )
        notes += [f"The column {column.name!r} was taken for {name!r}."] * (name != column.name)
        named.append(replace(column, name=name))
    return named


def _as_trained(word: str, states: Sequence[str], merges: Mapping[str, str]) -> str:
    known = {state: state for state in states} | dict(merges)
    alike = {known[own] for own in known if case_is_an_accident(word.lower(), {word, own})}
    return known.get(word) or (alike.pop() if len(alike) == 1 else word)
