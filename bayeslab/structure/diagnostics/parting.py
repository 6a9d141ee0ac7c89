"""Where two searches first choose different tests."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from bayeslab.structure.events import Removed, Tested
from bayeslab.structure.result import SearchResult


@dataclass(frozen=True)
class Choice:
    """A search's next ``test``, and the ``weights`` that its columns had earned as separators by then."""

    test: Tested
    weights: dict[str, float]


@dataclass(frozen=True)
class Parting:
    """The first ``n_shared`` tests are the same. Then each search makes its own choice."""

    n_shared: int
    choices: tuple[Choice, Choice]


def parting(one: SearchResult, other: SearchResult) -> Parting | None:
    """None if they make the same tests for as long as both run."""
    for n_shared, (a, b) in enumerate(zip(_tests(one), _tests(other), strict=False)):
        if (a.x, a.y, a.given) != (b.x, b.y, b.given):
            return Parting(n_shared, (_choice(one, n_shared), _choice(other, n_shared)))
    return None


def _tests(search: SearchResult) -> list[Tested]:
    """A node's tests given nothing are all made, in whatever order, so that order is no parting."""
    tests = []
    for (_, given), run in groupby(search.trace.of_type(Tested), lambda test: (test.x, test.given)):
        in_order = list(run)
        tests += in_order if given else sorted(in_order)
    return tests


def _choice(search: SearchResult, n_before: int) -> Choice:
    test = search.trace.of_type(Tested)[n_before]
    weights: Counter[str] = Counter()
    for event in search.trace:
        if event is test:
            break
        if isinstance(event, Removed) and event.reward:
            weights.update(dict.fromkeys(event.given or (), event.reward))
    return Choice(test, dict(weights))
