"""Mark a folder of students' answers."""

import os
from pathlib import Path

import pandas as pd

from bayeslab.errors import BayesLabError
from bayeslab.homework.files import read_answers, read_worksheet
from bayeslab.homework.worksheet import Worksheet, as_seed
from bayeslab.tables.files import Source


def mark(worksheet: Worksheet | Source, folder: str | os.PathLike[str]) -> pd.DataFrame:
    """A row for each file in a folder and its subfolders: its marks, or its ``problem``.

    Each question is worth 1. The right answers are worked out again from the worksheet and the
    student's name, so a file can claim nothing but a name and answers.
    """
    if not isinstance(worksheet, Worksheet):
        worksheet = read_worksheet(worksheet)
    folder = Path(folder)
    if not folder.is_dir():
        raise BayesLabError(f"{str(folder)!r} is no folder. Give the one that holds the answers.")
    questions = [f"question {number}" for number in range(1, len(worksheet.questions) + 1)]
    rows = []
    for path in sorted(folder.rglob("*")):
        place = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in place.parts):
            # An archive from another system can leave bytes in a name that are no text here.
            name = os.fsencode(place.as_posix()).decode(errors="replace")
            rows.append({"file": name, **_marks(worksheet, path, questions)})
    if not rows:
        raise BayesLabError(f"{str(folder)!r} holds no file. Put the students' answers in it.")
    table = pd.DataFrame(rows, columns=["student", "total", *questions, "file", "problem"])
    students = table.loc[table["total"].notna(), "student"].map(as_seed)
    repeated = students.index[students.duplicated(keep=False)]
    table.loc[repeated, "problem"] = "Another file has the same student."
    return table


def _marks(worksheet: Worksheet, path: Path, questions: list[str]) -> dict[str, object]:
    try:
        answers = read_answers(path)
        exercises = worksheet.exercises(answers.student)
    except BayesLabError as error:
        return {"problem": f"{error} Ask the student for the file from Save my answers."}
    if answers.worksheet != worksheet.fingerprint:
        problem = (
            "These answers are to another worksheet, or another version of it. Mark them with that."
        )
        return {"student": answers.student, "problem": problem}
    if unknown := set(answers.given) - set(range(1, len(exercises) + 1)):
        problem = f"The file answers question {min(unknown)}, and there is none. Ask for it again."
        return {"student": answers.student, "problem": problem}
    scores = [
        round(exercise.score(answers.given.get(number, [])), 2)
        for number, exercise in enumerate(exercises, 1)
    ]
    marks = dict(zip(questions, scores, strict=True))
    return {"student": answers.student, "total": round(sum(scores), 2), **marks, "problem": ""}
