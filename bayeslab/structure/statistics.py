"""Compiled statistics of the tables that ``Dataset.crosstabs`` counts."""

import math

import numpy as np

from bayeslab.compiling import kernel
from bayeslab.model.factor import Floats, Integers

# n log n for small n, which spares most of the logarithms.
N_LOG_N = np.arange(2.0**16) * np.log(np.arange(2.0**16).clip(1))


@kernel
def g_squared(tables: Integers, n_log_n: Floats) -> Floats:
    """For each table: G-squared, its degrees of freedom, and the number of rows.

    A stratum's degrees of freedom count only the states that occur in it.
    """
    n_tables, n_strata, height, width = tables.shape
    results = np.zeros((n_tables, 3))
    column_totals = np.zeros(width, np.int64)
    for i in range(n_tables):
        for stratum in range(n_strata):
            half, total, filled_rows, filled_columns = 0.0, 0, 0, 0
            for row in range(height):
                row_total = 0
                for column in range(width):
                    count = tables[i, stratum, row, column]
                    half += _n_log_n(count, n_log_n)
                    row_total += count
                    column_totals[column] += count
                half -= _n_log_n(row_total, n_log_n)
                total += row_total
                filled_rows += row_total > 0
            for column in range(width):
                half -= _n_log_n(column_totals[column], n_log_n)
                filled_columns += column_totals[column] > 0
                column_totals[column] = 0
            if filled_rows > 1 and filled_columns > 1:
                results[i, 0] += max(0.0, 2 * (half + _n_log_n(total, n_log_n)))
                results[i, 1] += (filled_rows - 1) * (filled_columns - 1)
            results[i, 2] += total
    return results


@kernel
def family_scores(tables: Integers, sizes: Integers, prior_size: float, n_log_n: Floats) -> Floats:
    """For each table, the score of its row variable given the strata and the column variable.

    That is BDeu with an equivalent sample of ``prior_size``, or BIC if that is zero.
    """
    n_tables, n_strata, height, _ = tables.shape
    scores = np.zeros(n_tables)
    for i in range(n_tables):
        per_row = prior_size / (n_strata * sizes[i])
        per_cell = per_row / height
        empty_row = math.lgamma(per_row) if prior_size else 0.0
        empty_cell = math.lgamma(per_cell) if prior_size else 0.0
        n_rows = 0
        for stratum in range(n_strata):
            for column in range(sizes[i]):
                total = 0
                for row in range(height):
                    count = tables[i, stratum, row, column]
                    total += count
                    if count and prior_size:
                        scores[i] += math.lgamma(count + per_cell) - empty_cell
                    elif count:
                        scores[i] += _n_log_n(count, n_log_n)
                n_rows += total
                if total and prior_size:
                    scores[i] -= math.lgamma(total + per_row) - empty_row
                elif total:
                    scores[i] -= _n_log_n(total, n_log_n)
        if not prior_size:
            scores[i] -= math.log(max(n_rows, 1)) / 2 * n_strata * sizes[i] * (height - 1)
    return scores


@kernel
def _n_log_n(n: int, table: Floats) -> float:
    return table[np.uint64(n)] if n < len(table) else n * math.log(n)
