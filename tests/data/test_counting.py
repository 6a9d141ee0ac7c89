import numpy as np
import pytest

import bayeslab as bl
from bayeslab.data import dataset
from bayeslab.data.dataset import Dataset
from bayeslab.data.values import BLANK


@pytest.mark.parametrize("n_rows", [1, 63, 64, 65, 1000])
@pytest.mark.parametrize("blank_share", [0, 0.2])
def test_counts_equal_numpys_by_bits_and_by_rows(n_rows, blank_share):
    random = np.random.default_rng(n_rows)
    sizes = dict(zip("abcdefg", [2, 3, 1, 4, 7, 2, 30], strict=True))
    codes = np.array([random.integers(size, size=n_rows) for size in sizes.values()], np.uint8)
    codes[::2][random.random(codes[::2].shape) < blank_share] = BLANK
    data = Dataset([bl.Variable(n, tuple(map(str, range(s)))) for n, s in sizes.items()], codes)

    for _ in range(40):
        names = random.permutation(list(sizes))[: random.integers(1, 6)].tolist()
        columns = np.array([data.column(name) for name in names])
        expected = np.zeros([sizes[name] for name in names], int)
        np.add.at(expected, tuple(columns[:, (columns != BLANK).all(axis=0)]), 1)
        np.testing.assert_array_equal(data.counts(names), expected)

    for table, other in zip(data.crosstabs("a", "def", "b"), "def", strict=True):
        np.testing.assert_array_equal(table[..., : sizes[other]], data.counts(["b", "a", other]))
        assert not table[..., sizes[other] :].any()


def test_the_memo_counts_what_the_rows_hold(monkeypatch):
    monkeypatch.setattr(dataset, "_ROWS_WORTH_A_MEMO", 0)
    data, rng = bl.encode_table(bl.load_sample("nhanes").table()), np.random.default_rng(0)
    remembering = data.counter()
    for order in rng.integers(5, size=60):
        x, y, other, *given = rng.permutation(list(data.variables)[:12])[: order + 3]
        assert (remembering(x, [y, other], given) == data.crosstabs(x, [y, other], given)).all()
