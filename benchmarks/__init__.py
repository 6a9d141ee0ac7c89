"""Each module measures one thing and prints it as Markdown: ``python -m benchmarks.NAME``.

Everything runs on one thread. See docs/performance.md.
"""

import os

for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_variable] = "1"
