"""The commands. Each imports what it needs when it runs, which keeps ``--help`` quick."""

import json
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import bayeslab as bl

commands = typer.Typer(
    help="Learn and question Bayesian networks. With no command, opens the app.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Model = Annotated[Path, Argument(metavar="MODEL", help="A network: BIF, or bayeslab's JSON.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Names = list[str] | None


@commands.command()
def app(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="[default: 8501, or the next]")
    ] = None,
    host: Annotated[str, Option(help="Any other address lets others connect.")] = "127.0.0.1",
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Open the app."""
    from bayeslab.ui.server import serve

    serve(host, port, open_browser=not no_browser)


@commands.command()
def learn(
    table: Annotated[Path, Argument(metavar="TABLE", help="A CSV file.")],
    target: Annotated[Names, Option(metavar="COL", help="A column to predict. Repeatable.")] = None,
    method: Annotated[
        str, Option(help="ipc, dos, las, guided, pc, iamb, pcmb, ipc_mb or score.")
    ] = "las",
    keep: Annotated[Names, Option(metavar="COL", help="A column to include anyway.")] = None,
    alpha: Annotated[float, Option(help="An edge goes when a p-value is above this.")] = 0.01,
    bins: Annotated[int, Option(help="Bins for each column of numbers.")] = 4,
    refine: Annotated[bool, Option(help="Follow the tests with a score search.")] = True,
    seed: Seed = 0,
    output: Annotated[Path | None, Option("--output", "-o", help="Save as .json.")] = None,
    as_json: AsJson = False,
) -> None:
    """Learn a network from a table: around the targets, or over every column if there are none."""
    from bayeslab.data.dataset import prepare

    data = prepare(bl.read_table(table), bins, "available")
    with _telling_of_compiles():
        search = bl.learn_structure(
            data, target, method=method, alpha=alpha, refine=refine, seed=seed
        )
        network = bl.fit_search(data, search, keep=keep or ())
    if output:
        bl.write_network(network, output)

    blanket, arcs = (
        sorted(search.blanket | network.graph.blanket(network.targets)),
        sorted(network.arcs),
    )
    if as_json:
        found = {"targets": network.targets, "blanket": blanket, "arcs": arcs}
        rest = {
            "left_out": network.left_out,
            "n_tests": search.n_tests,
            "complete": search.complete,
        }
        print(json.dumps(found | rest))
        return
    for title, names in (
        ("Targets", network.targets),
        ("Blanket", blanket),
        ("Left out", network.left_out),
    ):
        if names:
            print(f"{title}: {', '.join(names)}")
    print(f"{len(arcs)} arcs, after {search.n_tests:,} tests:")
    for parent, child in arcs:
        note = "  (direction not decided by the data)" * ((parent, child) in network.chosen_arcs)
        print(f"  {parent} -> {child}{note}")


@commands.command()
def query(
    model: Model,
    variable: Annotated[str, Argument(metavar="VARIABLE")],
    given: Annotated[Names, Option(metavar="NAME=VALUE", help="A finding. Repeatable.")] = None,
    do: Annotated[Names, Option(metavar="NAME=VALUE", help="An intervention. Repeatable.")] = None,
    method: Annotated[
        str, Option(help="exact, rejection, likelihood_weighting, gibbs or adaptive.")
    ] = "exact",
    n_samples: Annotated[int, Option("--n-samples", "-n", help="For the samplers.")] = 10_000,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Print a variable's posterior."""
    from bayeslab.errors import warn

    network = bl.read_network(model)
    findings, actions = _assignments(network, "--given", given), _assignments(network, "--do", do)
    if actions and network.is_learned:
        from bayeslab.views.explanations import causal_caveat

        warn(causal_caveat(bl.undecided_directions(network, actions)))
    with _telling_of_compiles():
        answer = bl.estimate(
            network, variable, findings, do=actions, method=method, n_samples=n_samples, seed=seed
        )
    for doubt in answer.warnings:
        warn(doubt)
    errors = answer.standard_error.to_dict() if answer.n_samples else {}
    if as_json:
        document = {"variable": variable, "method": method, "posterior": answer.posterior.to_dict()}
        print(json.dumps(document | ({"standard_error": errors} if errors else {})))
        return
    print(f"{variable} ({method.replace('_', ' ')})")
    width = max(map(len, answer.posterior.index))
    for state, probability in answer.posterior.items():
        error = f"  (standard error {errors[state]:.4f})" if errors else ""
        print(f"  {state:<{width}}  {probability:.4f}{error}")


@commands.command()
def sample(
    model: Model,
    n: Annotated[int, Option("-n", help="The number of rows.")],
    seed: Seed = 0,
    output: Annotated[Path | None, Option("--output", "-o", help="[default: print]")] = None,
) -> None:
    """Draw rows from a network, as CSV."""
    from bayeslab.data.files import write_text
    from bayeslab.data.writing import to_csv

    with _telling_of_compiles():
        text = to_csv(bl.sample(bl.read_network(model), n, seed=seed))
    if output:
        write_text(output, text)
    else:
        print(text, end="")


def _assignments(network: "bl.Network", flag: str, texts: Names) -> dict[str, str]:
    """Split each NAME=VALUE after a name that the network knows, since either side may hold a '='."""
    values: dict[str, str] = {}
    for text in texts or ():
        if "=" not in text:
            raise bl.BayesLabError(f"{flag} {text!r} has no value. Write it as NAME=VALUE.")
        known = (name for name in network.nodes if text.startswith(f"{name}="))
        name = max(known, key=len, default=text.partition("=")[0])
        if values.setdefault(name, text[len(name) + 1 :]) != text[len(name) + 1 :]:
            raise bl.BayesLabError(f"{flag} gives {name!r} two values. Keep one.")
    return values


def _telling_of_compiles() -> AbstractContextManager[None]:
    from bayeslab.compiling import announce_compiling

    return announce_compiling(lambda message: print(message, file=sys.stderr))
