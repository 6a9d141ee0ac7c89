"""A project's classifier, applied to new rows."""

from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from bayeslab.errors import collected_warnings
from bayeslab.project.project import Project
from bayeslab.project.results import all_or_nothing
from bayeslab.project.source import Upload
from bayeslab.tables.new_rows import read_verbatim

if TYPE_CHECKING:
    from bayeslab.classifiers.base import Classifier

FIRST_ROWS = 1000


class Predictions(NamedTuple):
    """The ``rows`` as the model took them, and the ``table`` as written with the predictions added."""

    rows: pd.DataFrame
    table: pd.DataFrame
    notes: list[str]


def predictions(project: Project, model: "Classifier", new_rows: Upload | None) -> Predictions:
    """For new rows, or else for the first rows of the project's own table."""
    source = project.source
    given = new_rows or source.table.head(FIRST_ROWS)
    work = all_or_nothing(partial(_predict, model, given, source.reading.cleaning))
    inputs = model, new_rows, source.fingerprint
    return project.results.run("prediction", inputs, work, project.on_progress)


def _predict(
    model: "Classifier", given: Upload | pd.DataFrame, cleaning: dict[str, Any]
) -> Predictions:
    with collected_warnings() as notes:
        if isinstance(given, Upload):
            rows, written = read_verbatim(given.file(), model.variables_, cleaning)
        else:
            rows = written = given
        return Predictions(rows, model.predict_table(rows, beside=written), notes)
