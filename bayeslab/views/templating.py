"""Pages and pictures from the files in ``templates/``. Every value is escaped, so users' text stays text."""

import re
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from bayeslab.views.palette import GRAPH

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # XML cannot hold these


def render(template: str, **values: Any) -> Markup:
    text = _environment().get_template(template).render(colours=GRAPH, **values)
    return Markup(_UNPRINTABLE.sub(" ", text))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bayeslab.views"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = "{:.1%}".format
    environment.filters["thousands"] = "{:,}".format
    return environment
