"""The rule that turns a G-squared statistic into a verdict, for plain and compiled searches alike."""

from bayeslab.compiling import bare_kernel

ROWS_PER_DEGREE_OF_FREEDOM = 5  # with fewer, a test is not trusted
INDEPENDENT, DEPENDENT, TOO_FEW_ROWS, NO_FREEDOM = range(4)  # in the order of ``Verdict``


def verdict_code(
    statistic: float, dof: int, critical: float, has_enough_rows: bool, n_given: int
) -> int:
    """``critical`` is the statistic at which p equals alpha, with ``dof`` degrees of freedom."""
    if not has_enough_rows:
        return TOO_FEW_ROWS
    if dof == 0:
        # A column that never varies tells nothing. One that a given set fixes cannot be tested.
        return NO_FREEDOM if n_given else INDEPENDENT
    return INDEPENDENT if statistic < critical else DEPENDENT


compiled_verdict_code = bare_kernel(verdict_code)
