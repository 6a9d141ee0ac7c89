"""Send the work that joblib would share among local cores to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

import joblib

from bayeslab.errors import BayesLabError


@contextmanager
def cluster(scheduler: str | None) -> Iterator[None]:
    """Inside the block, folds, bootstraps and ensemble members run at this address, if there is one."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise BayesLabError(
            "A scheduler needs Dask. Install it: pip install 'bayeslab[dask]'"
        ) from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError):
        raise BayesLabError(
            f"No Dask scheduler answers at {scheduler!r}. Start one, and give the address it prints."
        ) from None
    with client, joblib.parallel_config(backend="dask", n_jobs=-1):
        yield
