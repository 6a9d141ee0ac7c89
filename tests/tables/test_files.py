"""Writing a file safely, and knowing beforehand that it can be written."""

import os
import stat

import pytest

import bayeslab as bl
from bayeslab.tables.files import check_writable, write_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def assert_both_refuse(path):
    with pytest.raises(bl.BayesLabError, match="cannot be written") as early:
        check_writable(path)
    with pytest.raises(bl.BayesLabError) as late:
        write_file(path, "text")
    assert str(early.value) == str(late.value)


@pytest.mark.parametrize("place", ["gone/out.csv", "file/out.csv", "."])
def test_a_bad_place_is_refused_beforehand_in_the_same_words(tmp_path, place):
    (tmp_path / "file").touch()
    assert_both_refuse(tmp_path / place)


def test_a_folder_without_permission_is_refused_beforehand(tmp_path):
    locked = tmp_path / "locked"
    locked.mkdir(mode=0o500)
    if os.access(locked, os.W_OK):
        pytest.skip("this user may write anywhere")
    assert_both_refuse(locked / "out.csv")


def test_checking_a_place_changes_nothing(tmp_path):
    old = tmp_path / "old.csv"
    old.write_text("kept")
    check_writable(old)
    check_writable(tmp_path / "new.csv")
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_text() == "kept"


@posix_only
def test_a_file_keeps_its_mode_unless_it_is_private(tmp_path):
    path = tmp_path / "out.csv"
    path.touch()
    path.chmod(0o644)
    write_file(path, "open")
    assert mode_of(path) == 0o644
    write_file(path, "secret", private=True)
    assert mode_of(path) == 0o600


@posix_only
def test_a_private_draft_is_whole_and_synced_before_it_takes_the_name(tmp_path, monkeypatch):
    path = tmp_path / "out.csv"
    synced = []

    def note_sync(descriptor):
        draft = os.fstat(descriptor)
        synced.append((stat.S_IMODE(draft.st_mode), draft.st_size, path.exists()))

    monkeypatch.setattr(os, "fsync", note_sync)
    write_file(path, "secret", private=True)
    assert synced == [(0o600, 6, False)]
