import errno
import os
import stat
import time

import pytest

import bayeslab as bl
from bayeslab.inference.scenario import Scenario
from bayeslab.project.source import Upload
from bayeslab.tables.options import ReadOptions
from bayeslab.tables.writing import to_csv
from bayeslab.ui import store
from bayeslab.ui.keeping import disk, policy, shelf
from bayeslab.ui.opening import Attempt
from bayeslab.ui.store import Store
from tests.reference import SHOP

SHOP_CSV = Upload("shop.csv", to_csv(bl.sample(SHOP, 200)).encode())


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def start(tmp_path):
    return lambda clock=time.monotonic: Store(disk.Disk(tmp_path / "work", keep_days=30), clock)


def read(workspace, *arguments, **options):
    workspace.attempt = Attempt(*arguments, **options)
    workspace.take(workspace.attempt)


def with_own_table(server):
    key, workspace = server.find(None)
    read(workspace, SHOP_CSV)
    workspace.project.targets = ["Sale"]
    server.write_all()
    return key, workspace


def names(workspace):
    return [entry.name for entry in workspace.shelf.entries]


def test_work_outlives_the_server_and_only_its_own_browser_and_account_can_read_it(start, tmp_path):
    key, workspace = with_own_table(start())
    workspace.open_sample("penguins")
    workspace.project.pages.explore.set(Scenario({"island": "Dream"}))
    workspace.shelf.write_changes()

    restarted = start()
    found_key, again = restarted.find(key)
    assert found_key == key
    assert again.project.pages.explore.scenario == Scenario({"island": "Dream"})
    again.reopen(again.others[0])
    assert (again.project.source.name, again.project.targets) == ("shop.csv", ["Sale"])
    restarted.write_all()
    assert start().find(key)[1].project.source.name == "shop.csv"

    for guess in (None, "", "..", key[:-1], next((tmp_path / "work").iterdir()).name):
        other_key, other = restarted.find(guess)
        assert other_key not in (key, guess)
        assert names(other) == []
    if os.name == "posix":
        for path in [tmp_path / "work", *(tmp_path / "work").rglob("*")]:
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_click_does_not_write_the_table_again(start, tmp_path):
    _, workspace = with_own_table(start())
    [table] = tmp_path.rglob("table-*")
    [work] = table.parent.glob("work")
    before = table.stat().st_ino, work.read_bytes()
    workspace.project.alpha = 0.05
    workspace.shelf.write_changes()
    assert table.stat().st_ino == before[0]
    assert work.read_bytes() != before[1]


def test_a_full_disk_is_told_and_loses_nothing(start, monkeypatch):
    clock = Clock()
    server = start(clock)
    key, workspace = with_own_table(server)
    workspace.project.targets = ["Ad"]

    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        clock.now += 2 * store.IDLE_SECONDS
        server.free_memory()
        assert "No space left" in workspace.shelf.write_fault
        assert workspace.project.targets == ["Ad"]
        assert start().find(key)[1].project.targets == ["Sale"]
    server.write_all()
    assert workspace.shelf.write_fault is None
    assert start().find(key)[1].project.targets == ["Ad"]


@pytest.mark.parametrize("part", ["work", "table-*"])
def test_a_damaged_file_is_told_and_the_other_projects_open(start, part):
    key, workspace = with_own_table(start())
    workspace.open_sample("penguins")
    workspace.shelf.write_changes()
    [path] = (workspace.shelf.folder.path / workspace.shelf.entries[-1].id).glob(part)
    path.write_bytes(path.read_bytes()[:100])

    _, again = start().find(key)
    assert again.project.source.sample == "commute"
    assert "cannot be opened" in again.news[0]
    with pytest.raises(bl.BayesLabError, match="damaged"):
        again.reopen(again.others[0])
    again.reopen(again.others[1])
    assert again.project.targets == ["Sale"]


def test_an_idle_workspace_gives_its_memory_back_and_still_saves_its_work(start):
    clock = Clock()
    server = start(clock)
    _, workspace = with_own_table(server)
    saved = workspace.project.to_bytes()
    clock.now += store.IDLE_SECONDS + 1
    server.free_memory()
    assert workspace.n_bytes == 0
    assert workspace.project.to_bytes() == saved


def test_without_a_disk_an_idle_workspace_lives_only_while_a_tab_holds_it():
    clock = Clock()
    server = Store(None, clock)
    open_key, in_a_tab = with_own_table(server)
    closed_key = with_own_table(server)[0]
    clock.now += store.IDLE_SECONDS + 1
    server.free_memory()
    assert server.find(open_key) == (open_key, in_a_tab)
    assert in_a_tab.project.targets == ["Sale"]
    assert server.find(closed_key)[0] != closed_key


def test_past_the_bound_on_memory_the_longest_idle_goes_and_is_told(monkeypatch):
    clock = Clock()
    server = Store(None, clock)
    _, older = with_own_table(server)
    clock.now += 60
    _, newer = with_own_table(server)
    monkeypatch.setattr(store, "MAX_BYTES", newer.n_bytes + 1)
    server.free_memory()
    assert newer.project.targets == ["Sale"]
    assert older.project.source.sample == "commute"
    assert "needed its memory" in older.news[0]


def test_the_disk_drops_the_expired_and_past_its_bounds_the_longest_unused(start, monkeypatch):
    server = start()
    keys = [with_own_table(server)[0] for _ in range(4)]
    for key, days in zip(keys, (31, 29, 2, 1), strict=True):
        [work] = server.disk.folder_of(key).path.glob("*/work")
        then = time.time() - days * 24 * 3600
        os.utime(work, (then, then))

    def kept():
        server.disk.sweep()
        return [server.disk.folder_of(key).path.exists() for key in keys]

    assert kept() == [False, True, True, True]
    monkeypatch.setattr(disk, "MAX_PROJECTS", 2)
    assert kept() == [False, False, True, True]
    monkeypatch.setattr(disk, "MAX_BYTES", 10)
    assert kept() == [False, False, False, True]


def test_forgetting_deletes_the_files(start, tmp_path):
    _, workspace = with_own_table(start())
    workspace.forget(workspace.shelf.entries[-1])
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
    assert workspace.project.source.sample == "commute"


def test_samples_that_were_only_looked_at_never_push_ones_own_table_out(start):
    _, workspace = with_own_table(start())
    for name in ["penguins", "asia"] * shelf.MOST_RECENT:
        workspace.open_sample(name)
    assert names(workspace) == ["shop.csv", "asia"]


def test_a_reading_that_costs_a_choice_leaves_a_way_back(start):
    _, workspace = with_own_table(start())
    read(workspace, SHOP_CSV, ReadOptions(merge={"Ad": {"y": "yes"}}), is_rereading=True)
    assert (names(workspace), workspace.project.targets) == (["shop.csv"], ["Sale"])
    read(workspace, SHOP_CSV, ReadOptions(header=False), is_rereading=True)
    assert workspace.project.targets == []
    assert "'Sale'" in workspace.news[0]
    workspace.reopen(workspace.others[0])
    assert workspace.project.targets == ["Sale"]


def test_how_long_work_is_kept_and_where(monkeypatch):
    assert [policy.keep_days(host) for host in ("127.0.0.1", "::1", "0.0.0.0", None)] == [
        30,
        30,
        1,
        1,
    ]
    assert policy.work_folder("0.0.0.0") != policy.work_folder("localhost")
    monkeypatch.setenv("BAYESLAB_KEEP_DAYS", "0")
    assert policy.keep_days("127.0.0.1") == 0
