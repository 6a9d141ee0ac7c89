"""The ways to overrule the reader's guesses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from bayeslab.errors import BayesLabError, choose, distinct_names, suggestion, whole_number
from bayeslab.model.variable import state_name

TYPES = ("number", "category", "date", "ignore")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each overrules a guess; docs/files.md describes them."""

    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    first_line: int | None = None
    last_line: int | None = None
    day_first: bool | None = None
    na_values: Sequence[str] = ()
    keep_values: Sequence[str] = ()
    merge_case: bool = True
    merge: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    order: Mapping[str, Sequence[str]] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)

    @staticmethod
    def of(options: Mapping[str, Any]) -> "ReadOptions":
        for name in options:
            choose(
                "way of reading called", name, dict.fromkeys(f.name for f in fields(ReadOptions))
            )
        return ReadOptions(**options)

    def __post_init__(self) -> None:
        for name in ("sheet", "encoding", "delimiter"):
            if not isinstance(getattr(self, name), str | None):
                raise BayesLabError(f"{name} is {getattr(self, name)!r}. Give text.")
        delimiter = self.delimiter
        if delimiter is not None and (len(delimiter.encode()) != 1 or delimiter in '"\r\n\0'):
            raise BayesLabError(f"delimiter is {delimiter!r}. Give one character, such as ';'.")
        if self.decimal not in (None, ".", ","):
            raise BayesLabError(f"decimal is {self.decimal!r}. Give '.' or ','.")
        for name in ("header", "day_first", "merge_case"):
            if not isinstance(getattr(self, name), bool | None):
                raise BayesLabError(f"{name} is {getattr(self, name)!r}. Give True or False.")
        first = 1 if self.first_line is None else whole_number("first_line", self.first_line, 1)
        if self.last_line is not None:
            whole_number("last_line", self.last_line, first)
        for name in ("merge", "order", "types"):
            if not isinstance(getattr(self, name), Mapping):
                raise BayesLabError(f"{name} is {getattr(self, name)!r}. Give a dict by column.")
        for column, own in self.merge.items():
            if not isinstance(own, Mapping) or None in own.values():
                raise BayesLabError(
                    f"merge has {own!r} for {column!r}. Give a dict from old states to new ones."
                )
        merge = {
            c: {state_name(a): state_name(b) for a, b in own.items()}
            for c, own in self.merge.items()
        }
        object.__setattr__(self, "merge", merge)
        for kind in self.types.values():
            choose("column type", kind, dict.fromkeys(TYPES))
        for name in ("na_values", "keep_values"):
            values = getattr(self, name)
            several = isinstance(values, Collection) and not isinstance(values, str)
            object.__setattr__(
                self, name, distinct_names(map(state_name, values) if several else values)
            )

    @property
    def changed(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        usual = vars(ReadOptions())
        return {name: value for name, value in vars(self).items() if value != usual[name]}

    @property
    def cleaning(self) -> dict[str, Any]:
        """The options that are about the values and not the file, and so hold for new rows too."""
        return {name: own for name, own in self.changed.items() if name in ("na_values", "merge")}

    def type_of(self, column: str) -> str | None:
        has_states = self.merge.get(column) or self.order.get(column)
        return self.types.get(column, "category" if has_states else None)

    def check_columns(self, names: Collection[str]) -> None:
        for option in ("merge", "order", "types"):
            for name in getattr(self, option).keys() - set(names):
                raise BayesLabError(
                    f"{option} names the unknown column {name!r}. {suggestion(name, names)}"
                )
