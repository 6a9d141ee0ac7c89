"""Learn Bayesian networks from tables, watch the search, and question the result.

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that a program
pays only for what it calls.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
