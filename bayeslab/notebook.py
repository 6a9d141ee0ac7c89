"""Results display themselves in a notebook."""

from importlib import import_module


class ShowsItself:
    """The views lie in a layer above the results, so they are looked up only when a notebook asks."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return import_module("bayeslab.views.notebook").as_html(self)
