"""Other libraries, installed apart from the product and run as programs of their own.

The Python peers go into ``.peers/python``. R's bnlearn goes into ``.peers/r`` if micromamba is on
the path, and is left out otherwise.
"""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

PATIENCE = 60  # seconds
_HERE = Path(__file__).parent
_HOME = _HERE.parent.parent / ".peers"
_PACKAGES = ["andrey-core", "causal-learn", "pgmpy", "pyagrum", "pybnesian"]


def run(job: str, *arguments: object) -> dict[str, Any] | None:
    """A job of ``jobs.py`` or, if it starts with bnlearn, of ``jobs.R``. None if R is absent.

    A job that takes longer than ``PATIENCE`` is ended, and gives an empty result.
    """
    program = _r() if job.startswith("bnlearn") else _python()
    if program is None:
        return None
    command = [*program, job, *map(str, arguments)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return {}
    if done.returncode:
        sys.exit(f"{job} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


@cache
def _python() -> list[str]:
    python, ready = _HOME / "python/bin/python", _HOME / "python/ready"
    if not ready.exists():
        subprocess.run([sys.executable, "-m", "venv", _HOME / "python"], check=True)
        subprocess.run([python, "-m", "pip", "install", *_PACKAGES], check=True, stdout=sys.stderr)
        ready.touch()
    return [str(python), str(_HERE / "jobs.py")]


@cache
def _r() -> list[str] | None:
    rscript = _HOME / "r/bin/Rscript"
    if not rscript.exists() and shutil.which("micromamba"):
        create = ["micromamba", "create", "-qy", "-p", str(_HOME / "r"), "-c", "conda-forge"]
        subprocess.run([*create, "r-bnlearn"], check=True, stdout=sys.stderr)
    return [str(rscript), str(_HERE / "jobs.R")] if rscript.exists() else None
