"""Why an edge is there or not, and why a search got it wrong, in plain words."""

from collections.abc import Iterator

import pandas as pd

from bayeslab.errors import counted
from bayeslab.model.graph import pair
from bayeslab.structure.diagnostics.edges import EdgeHistory
from bayeslab.structure.diagnostics.truth import Judged
from bayeslab.structure.events import Clashed, Oriented, Tested, Verdict
from bayeslab.structure.result import SearchResult
from bayeslab.views.text.events import narrate, narrate_test


def headline(history: EdgeHistory) -> str:
    if history.arc:
        return f"{history.arc[0]} → {history.arc[1]}"
    return f"{history.a} and {history.b} are {'joined' if history.joined else 'not joined'}"


def edge_reasons(search: SearchResult, history: EdgeHistory) -> Iterator[str]:
    yield _what_the_tests_found(search, history)
    if history.joined and pair(history.a, history.b) in search.unconfirmed:
        yield "It was tested from one end only, so it is unconfirmed."
    outside = [name for name in (history.a, history.b) if name not in search.graph.nodes]
    if outside and (history.outcome == "kept" or history.rewired):
        yield f"It is not drawn, because {outside[0]!r} ended outside the targets' blanket."
    elif history.added:
        yield f"The detail drew it. {narrate(history.added)}"
    elif history.rewired and search.method != "score":
        yield _what_the_score_did(history)
    if history.joined:
        yield _direction(search, history)


def counts_table(contingency: pd.DataFrame) -> pd.DataFrame:
    """A column for each state of the second variable; a cell reads "observed (expected)"."""
    counts = contingency.itertuples(index=False)
    cells = pd.Series([f"{observed:,} ({expected:,.1f})" for observed, expected in counts])
    *row_variables, column_variable = contingency.index.names
    states = contingency.index.get_level_values(-1).unique()
    labels = contingency.index[:: len(states)].to_frame(index=False)[row_variables]
    headings = [f"{column_variable} = {state}" for state in states]
    wide = pd.DataFrame(cells.to_numpy().reshape(-1, len(states)), columns=headings)
    return pd.concat([labels, wide], axis=1)


def mistake_reason(edge: Judged) -> str:
    test = edge.culprit
    if test is None:
        return _WITHOUT_A_CULPRIT[edge.status]
    truth = (
        "In truth they are dependent."
        if test.verdict is Verdict.INDEPENDENT
        else "In truth they are independent."
    )
    lead = "" if pair(test.x, test.y) == pair(edge.a, edge.b) else "Traced to a wrong test nearby. "
    return f"{lead}The test found: {narrate_test(test, '.')} {truth}"


_WITHOUT_A_CULPRIT = {
    "extra": "No test on it was wrong: the set that separates them was never tried, or the score chose it.",
    "missing": "No test on it was wrong: one end was lost from the blanket, or the score left it out.",
    "reversed": "No test was wrong: the score chose this direction.",
    "undecided": "No test was wrong: this method does not direct it, or the score left it open.",
}


def _what_the_tests_found(search: SearchResult, history: EdgeHistory) -> str:
    test = history.test
    match history.outcome:
        case "required":
            return "Your prior knowledge requires this edge."
        case "forbidden":
            return "Your prior knowledge rules this edge out."
        case "not admitted":
            return "The blanket grew too large to test more candidates, and this one was not in it."
        case "removed" if test:
            return str(narrate_test(test, ", so the tests removed their edge."))
        case "kept" if test:
            return _survived(test, len(history.tests))
    if search.method == "score":
        joined = "scores higher with" if history.joined else "gains nothing from"
        return f"A score search makes no tests. The best graph that it found {joined} this edge."
    if not search.complete:
        return "This pair was never examined: the search was cut short, or did not need it."
    return (
        "This pair was never examined, and need not be. Neither is a target or a target's "
        "neighbour, so an edge between them could not change the blanket."
    )


def _survived(nearest: Tested, n_tests: int) -> str:
    if n_tests == 1:
        return f"The edge had one test. {narrate_test(nearest, '.')}"
    return (
        f"The edge survived {counted(n_tests, 'test')}. "
        f"Nearest to removing it: {narrate_test(nearest, '.')}"
    )


def _what_the_score_did(history: EdgeHistory) -> str:
    if not history.joined:
        return "The score search left it out: it tells too little to pay for its parameters."
    if history.outcome in ("kept", "required"):
        return "The score search kept it."
    return "The score search drew it: the whole graph describes the data better with it."


def _direction(search: SearchResult, history: EdgeHistory) -> str:
    step = history.direction
    if not history.arc:
        if search.detailed:
            return "Its direction stays open: searches on resampled rows do not agree on it."
        if isinstance(step, Clashed) and not history.rewired:
            return str(narrate(step))
        if not search.complete:
            return "Its direction is open, perhaps only because the search was cut short."
        return "Its direction stays open: the data fit equally well either way."
    if not search.knowledge.allows(*reversed(history.arc)):
        return str(narrate(Oriented(*history.arc, "knowledge")))
    if isinstance(step, Oriented) and (step.parent, step.child) == history.arc:
        return str(narrate(step))
    parent, child = history.arc
    others = sorted(search.graph.parents(child) - search.graph.neighbours(parent) - {parent})
    if others:
        return (
            f"Its direction comes from the score: the data fit best if {parent!r} and {others[0]!r}, "
            f"which are not joined, both point into {child!r}. Such a meeting of arrows is a collider."
        )
    return "Its direction follows from the arcs around it: the other way would score lower."
