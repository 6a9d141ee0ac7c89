"""Workbooks, Parquet, dates, footnotes, and what is offered or warned of."""

import contextlib
import datetime
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import bayeslab as bl
from bayeslab.data.reading import delimited
from bayeslab.data.tables import read_verbatim
from tests.reference import SAMPLES, damaged, file_of, outside_data

CLEAN = "town,rooms,sold\n" + "".join(f"t{i % 3},{i}.5,2024-03-{i + 9:02}\n" for i in range(12))


def read(content, *targets, **options):
    return bl.inspect_table(file_of(content), targets, **options)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(content)
    return content.getvalue()


def sales():
    cells = {
        "A1": "Sales report",
        "B3": "town",
        "C3": "rooms",
        "D3": "sold",
        "B17": "Source: the office",
    }
    for i in range(12):
        cells |= {
            f"B{i + 4}": f"t{i % 3}",
            f"C{i + 4}": i + 0.5,
            f"D{i + 4}": datetime.date(2024, 3, i + 9),
        }
    return workbook(About={"A1": "x", "B1": "y", "A2": 1, "B2": 2}, Sales=cells)


def test_a_workbook_and_parquet_give_the_same_table_as_text():
    clean, report = read(CLEAN).table, read(sales())
    pd.testing.assert_frame_equal(report.table, clean)
    assert (report.sheet, report.sheets, report.header_line) == ("Sales", ("About", "Sales"), 3)
    pd.testing.assert_frame_equal(read(clean.astype({"town": str}).to_parquet()).table, clean)


def test_a_sheet_is_chosen_by_name():
    assert list(read(sales(), sheet="About").table) == ["x", "y"]
    with pytest.raises(bl.BayesLabError, match="Did you mean 'Sales'"):
        read(sales(), sheet="sale")


@pytest.mark.parametrize(
    "below",
    [
        "Source: the office, 2024, draft\n",
        "\nPreliminary,,\nn = 12\n",
        "Total,72,\n",
        "* rooms are estimated,,\n,,\n",
    ],
)
def test_notes_below_are_skipped_and_told(below):
    report = read(CLEAN + below)
    pd.testing.assert_frame_equal(report.table, read(CLEAN).table)
    assert "below line 13" in report.notes[0]


def test_a_last_row_with_one_cell_filled_is_data():
    assert len(read(CLEAN + "t9,,\n").table) == 13


def test_the_bounds_can_be_given():
    assert read("a,b,c\n" + CLEAN, first_line=2, last_line=4).table["rooms"].tolist() == [0.5, 1.5]


@pytest.mark.parametrize(
    "spelling",
    [
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %b %Y",
        '"%B %d, %Y"',
        "%Y/%m/%d",
        "%d-%b-%y",
        "%Y-%m-%dT00:00Z",
    ],
)
def test_dates_in_any_spelling(spelling):
    days = pd.date_range("2024-03-09", periods=12)
    table = read("n,day\n" + "".join(f"1,{day.strftime(spelling)}\n" for day in days)).table
    assert table["day"].tolist() == list(days)


def test_a_doubtful_date_is_told_and_a_few_dates_are_states():
    text = "wave,n\n" + "01/02/2020,1\n03/02/2020,2\n" * 5
    assert "day first" in read(text).notes[0]
    assert read(text, day_first=False).columns["wave"].states == ("2020-01-02", "2020-03-02")


def test_a_doubtful_merge_is_offered_and_not_made():
    text = "sex,gene,blood\n" + "female,AA,A\nmale,Aa,A-\n" * 6 + "femle,aa,A+\n"
    report = read(text)
    assert [offer.merge for offer in report.offers] == [{"sex": {"femle": "female"}}]
    assert len(report.columns["sex"].states) == 3
    merged = read(text, merge=report.offers[0].merge, order={"sex": ["male"]})
    assert merged.columns["sex"].states == ("male", "female")


def test_a_number_that_may_mean_missing_is_offered():
    path = outside_data("messy/AirQualityUCI.csv")
    assert [offer.na_values for offer in bl.inspect_table(path).offers] == [("-200",)]
    assert bl.inspect_table(path, na_values=[-200]).table.select_dtypes("number").min().min() > -5


def test_types_marks_and_case_can_be_overruled():
    options = {
        "types": {"v": "category", "zip": "number", "x": "ignore"},
        "keep_values": "null",
        "merge_case": False,
    }
    table = read("v,zip,x,w\n3.1,01,a,Yes\n3.10,02,b,yes\n3.1,03,c,null\n", **options).table
    assert table.to_dict("list") == {
        "v": ["3.1", "3.10", "3.1"],
        "zip": [1, 2, 3],
        "w": ["Yes", "yes", "null"],
    }
    with pytest.raises(bl.BayesLabError, match="Did you mean 'delimiter'"):
        read(CLEAN, delimeter=";")


def test_twins_rare_states_and_giveaways_are_warned_of():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"sugar": rng.normal(6, 1, 300).round(2), "town": rng.choice(["a", "b"], 300)}
    )
    table = table.assign(ill=table.sugar > 7.1, copy=table.town, code=table.town + "1", pet="cat")
    table.loc[0, "pet"] = "yak"
    starts = [
        "'sugar' gives 'ill' away",
        "'town' and 'copy' are dup",
        "'town' and 'code' determine",
        "'pet' has fewer",
    ]
    warnings = read(table.to_csv(index=False), "ill").warnings
    assert [text[: len(start)] for text, start in zip(warnings, starts, strict=True)] == starts
    assert bl.inspect_table(SAMPLES / "penguins.csv", ["species"]).warnings == ()


def test_a_file_read_in_many_blocks_is_the_same(monkeypatch):
    rows = [f'{i}.25,"a\n{i % 3}",{i % 2}\n' for i in range(300)]
    text = "x,y,z\n" + "".join(rows[:250]) + "ragged,row\n?,a 0,1\n" + "".join(rows[250:])
    whole = read(text)
    monkeypatch.setattr(delimited, "_BLOCK", 200)
    monkeypatch.setattr(delimited, "_MANY_SPELLINGS", 3)
    pd.testing.assert_frame_equal(read(text).table, whole.table)
    pd.testing.assert_frame_equal(read(text.replace("?", "")).table, whole.table)
    assert (
        read(text).notes == whole.notes == ("Skipped line 502, not having 3 cells like the rest.",)
    )


def test_new_rows_are_read_as_the_model_knows_them_and_kept_as_written():
    variables = {"zip": bl.Variable("zip", ("01", "10")), "ok": bl.Variable("ok", ("No", "Yes"))}
    table, written = read_verbatim(file_of("ok,zip,price\nyes,10,$1.50\n"), variables)
    assert table.iloc[0].tolist() == ["Yes", "10", 1.5]
    assert written.iloc[0].tolist() == ["yes", "10", "$1.50"]


def test_files_past_a_limit_are_refused():
    with pytest.raises(bl.TooLargeError, match="once unpacked"):
        read(gzip.compress(b"a,b\n" * 2**18) * 200)
    with pytest.raises(bl.TooLargeError, match="20,000 columns"):
        read(("a," * 20_001 + "\n") * 2)
    with pytest.raises(bl.BayesLabError, match="too far apart"):
        read(workbook(Far={"A1": 1, "XFD1048576": 2}))


@pytest.mark.parametrize(
    ("kind", "copies"), [("workbook", 20), ("parquet", 100), ("gzip", 50), ("text", 100)]
)
def test_a_damaged_file_gives_a_table_or_our_own_error(kind, copies):
    files = {
        "workbook": sales(),
        "parquet": read(CLEAN).table.to_parquet(),
        "gzip": gzip.compress(CLEAN.encode()),
    }
    for content in damaged(files.get(kind, CLEAN.encode()), copies):
        with contextlib.suppress(bl.BayesLabError):
            assert read(content).table.shape[1] >= 2
