"""Each search in a few lines. A line has its depth, its text, and the step of the replay that lights it."""

from bayeslab.structure.events import Chapter
from bayeslab.structure.result import SearchResult

Line = tuple[int, str, str]

_PICKS = {
    "ipc": "for each edge X–Y at random, and each set S:",
    "dos": "for each set S, the heaviest first, and each Y:",
    "las": "for each set S, the heaviest first, and each Y:",
    "guided": "for each set S, the closest to X first, and each Y:",
}
_REWARDS = {"dos": "; add 1 to the weight of each in S", "las": "; share a weight of 1 among S"}
_FROM_EACH_NODE: Line = (0, "for X in the targets, then their neighbours:", "start")
_LATER: dict[str, str] = {
    "colliders": "find the colliders A → B ← C",
    "orientation": "direct the edges that they settle",
    "score": "move one node at a time in the order; keep the graph if it scores better",
    "refinement": "refine the whole graph by its score",
    "detail": "add the arcs that the rows still demand",
}


def pseudocode(search: SearchResult) -> list[Line]:
    chapters = {chapter.kind for chapter in search.trace.of_type(Chapter)}
    later = [(0, text, kind) for kind, text in _LATER.items() if kind in chapters]
    return [*_tests(search), *later]


def _tests(search: SearchResult) -> list[Line]:
    method = search.method
    if method == "score":
        return []
    if method == "iamb":
        return [
            (0, "for each target X:", "start"),
            (1, "test each Y against X, given the list", "test"),
            (1, "put the most telling Y on the list, and repeat", "admit"),
            (1, "remove each X–Y that the rest of the list separates", "remove"),
        ]
    if method == "pcmb":
        loops = [_FROM_EACH_NODE, (1, "list the Y whose weakest test is strongest", "admit")]
        pick = "for each new set S from the list, and each Y:"
    elif method == "pc" or not search.targets:
        loops = [(0, "for size = 0, 1, 2…:", "start"), (1, "for each node X:", "size")]
        pick = _PICKS.get(method, "for each set S of that size, and each Y:")
    else:
        loops = [_FROM_EACH_NODE, (1, "for size = 0, 1, 2…:", "size")]
        pick = _PICKS.get(method, "for each set S of that size, and each Y:")
    return [
        *loops,
        (2, pick, "pick"),
        (3, "test X against Y, given S", "test"),
        (3, f"if independent, remove X–Y{_REWARDS.get(method, '')}", "remove"),
    ]
