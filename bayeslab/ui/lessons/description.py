"""Lesson 4: minimum description length."""

import streamlit as st

from bayeslab import lessons
from bayeslab.errors import counted
from bayeslab.model.graph import Graph
from bayeslab.project.source import TableSource
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_COLUMNS = ["sex", "age", "diabetes", "arthritis", "sleep_trouble", "stroke"]


def show(controls: Controls) -> None:
    rows = controls.slider(
        "Rows of the health survey", "rows", [20, 50, 100, 200, 500, 1000, 2000, 5000], 500
    )
    steps = lessons.from_empty_to_full(TableSource.of_sample("nhanes").table[_COLUMNS], rows)
    best = int((steps["model_bits"] + steps["data_bits"]).idxmin())
    model, data = map(round, steps.loc[best, ["model_bits", "data_bits"]])
    arcs = steps["arc"][1:]  # step 0 is the empty network
    best_graph = Graph(tuple(_COLUMNS), frozenset(arcs[:best]))
    laid_out_as = Graph(tuple(_COLUMNS), frozenset(arcs[:8]))
    with controls.place:
        controls.graph(best_graph, {}, (400, 220), laid_out_as)
    chart(views.lengths(steps), 400, "Bits for the model and for the data, by number of arcs")
    st.latex(
        r"\underbrace{\tfrac12 \log_2 n \times \text{parameters}}_{-\log_2 P(h)} + "
        r"\underbrace{\text{bits for the rows}}_{-\log_2 P(D \mid h)}"
        rf" = {model:.0f} + {data:.0f} = \mathbf{{{model + data:.0f}}}"
        rf" \text{{ bits, with {counted(best, 'arc')}}}"
    )
    st.markdown(
        "A short code is a high probability. So the fewest bits in all is the greatest "
        "$P(h) \\, P(D \\mid h)$: it is MAP, with a prior that favours small networks."
    )


LESSON = Lesson(
    "Description length",
    "How many arcs are worth it?",
    "You must send a survey in as few bits as you can: first a network, then the rows coded with it. "
    "More arcs make the rows cheaper and the network dearer. As the survey grows, the best network has…",
    ("Fewer arcs", "The same arcs", "More arcs"),
    "More arcs",
    "What an arc saves grows with the rows, and what it costs only with their logarithm.",
    show,
    Step("Score your own arcs in Build", "build", "penguins"),
)
