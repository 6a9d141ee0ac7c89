"""Reading a file takes a while, so it is done in the background, and whichever page is next waits."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from bayeslab.errors import BayesLabError
from bayeslab.formats import networks
from bayeslab.project import upkeep
from bayeslab.project.pages import ORIGIN
from bayeslab.project.project import Project, open_project
from bayeslab.project.results import all_or_nothing
from bayeslab.project.saving import file
from bayeslab.project.source import TableSource, Upload
from bayeslab.tables.options import ReadOptions
from bayeslab.ui.jobs import Job


@dataclass(eq=False)
class Attempt:
    """A file, and a way to read it. One that was refused stays, so that other ways can be tried."""

    upload: Upload
    reading: ReadOptions = field(default_factory=ReadOptions)
    sample: str | None = None
    is_rereading: bool = False
    is_refused: bool = False

    def __post_init__(self) -> None:
        read = all_or_nothing(partial(_project_of, self.upload, self.reading, self.sample))
        self.job = Job(read, status=f"Reading {self.upload.name}…")

    @property
    def is_of_a_table(self) -> bool:
        with suppress(BayesLabError):
            return not is_saved_work(self.upload) and not networks.looks_like(self.upload.file())
        return False


def is_saved_work(upload: Upload) -> bool:
    return file.looks_like(upload.file())


def _project_of(upload: Upload, reading: ReadOptions, sample: str | None) -> Project:
    if is_saved_work(upload):
        return open_project(upload.file())
    project = Project(TableSource.of_file(upload.file(), reading, sample))
    if origin := project.source.origin:
        project.targets = list(origin.targets)
        project.pages.explore.network = ORIGIN
        upkeep.let_go_of_unusable_columns(project)
    return project
