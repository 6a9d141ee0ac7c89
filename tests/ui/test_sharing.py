import gc
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bayeslab.progress import Progress, StoppedError
from bayeslab.ui.sharing import shared


class Result:
    pass


def test_one_run_serves_all_for_as_long_as_someone_holds_it():
    runs = []

    def work(_):
        runs.append(1)
        return Result()

    with ThreadPoolExecutor(4) as pool:
        results = set(pool.map(lambda _: shared("same", work, None), range(8)))
    assert (len(results), len(runs)) == (1, 1)
    assert shared("other", work, None) not in results
    results.clear()
    gc.collect()
    shared("same", work, None)
    assert len(runs) == 3


def test_a_stopped_run_is_not_shared_and_whoever_waits_can_stop():
    started, may_end = threading.Event(), threading.Event()

    def work(on_progress):
        started.set()
        may_end.wait()
        on_progress(Progress("Working", 1))
        return Result()

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(shared, "stopped", work, lambda _: True)
        started.wait()
        with pytest.raises(StoppedError):
            shared("stopped", work, lambda _: True)
        may_end.set()
        assert first.result() is not shared("stopped", work, None)
