"""Python that reproduces what the Explore page shows. Every name in it goes through ``repr``."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bayeslab.data.binning import Binning
from bayeslab.inference.scenario import Scenario
from bayeslab.learning import learn_network
from bayeslab.structure.search import learn_structure


def learning_lines(
    table: str, encoding: Mapping[str, Any], arguments: Mapping[str, Any]
) -> list[str]:
    """``table`` is an expression; the rest are arguments of ``encode_table`` and ``learn_network``."""
    defaults = _defaults(learn_structure) | _defaults(learn_network)

    def unusual(options: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in options.items() if value not in (defaults[name], [])}

    return [
        *["from bayeslab import Binning\n"] * isinstance(encoding["bins"], Binning),
        f"table = {table}",
        _call("data = bl.encode_table", "table", unusual(encoding)),
        _call("net = bl.learn_network", "data", unusual(arguments)),
    ]


def python_snippet(
    setup: Sequence[str],
    scenario: Scenario,
    targets: Sequence[str],
    options: Mapping[str, Any],
    has_data: bool,
) -> str:
    """``setup`` defines ``net``, and ``data`` if ``has_data``. ``options`` are the comparison's."""
    inputs = f"net, {list(targets)!r}, **evidence" + ", data=data" * has_data
    return "\n".join(
        [
            "import bayeslab as bl\n",
            *setup,
            f"\nevidence = {scenario.arguments!r}",
            "beliefs = bl.marginals(net, **evidence)",
            _call("comparison = bl.compare_posteriors", inputs, options),
            "print(beliefs, comparison.table, sep='\\n')",
        ]
    )


def _defaults(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: option.default for name, option in inspect.signature(function).parameters.items()}


def _call(function: str, first: str, options: Mapping[str, Any]) -> str:
    arguments = [first, *(f"{name}={value!r}" for name, value in options.items())]
    if len(line := f"{function}({', '.join(arguments)})") <= 88:
        return line
    return f"{function}(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"
