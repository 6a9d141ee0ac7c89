"""Lesson 1: Bayes' theorem."""

import streamlit as st

from bayeslab import lessons
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_PREVALENCES = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50]
_RATES = [50, 60, 70, 80, 85, 90, 95, 98, 99, 99.9]


def show(controls: Controls) -> None:
    prior = controls.slider("How many are ill", "ill", _PREVALENCES, 1, "%") / 100
    finds = controls.slider("The test finds the ill (sensitivity)", "finds", _RATES, 90, "%") / 100
    clears = controls.slider("It clears the well (specificity)", "clears", _RATES, 90, "%") / 100
    test = lessons.medical_test(prior, finds, clears)
    chart(views.population(test.groups), 380, "A thousand people, by health and test result")
    st.latex(
        rf"\text{{Total probability: }} P(+) = {finds:g} \times {prior:g}"
        rf" + {1 - clears:g} \times {1 - prior:g}"
        rf" = {test.positive:.4g}"
    )
    st.latex(
        r"\underbrace{P(\text{ill} \mid +)}_{\text{posterior}} = "
        r"\frac{\overbrace{P(+ \mid \text{ill})}^{\text{likelihood}} \; "
        r"\overbrace{P(\text{ill})}^{\text{prior}}}{P(+)}"
        rf" = \frac{{{finds:g} \times {prior:g}}}{{{test.positive:.4g}}} = \mathbf{{{test.posterior:.3f}}}"
    )


LESSON = Lesson(
    "Bayes' theorem",
    "What does a positive test mean?",
    "One person in a hundred has a disease. A test finds 90% of the ill, and clears 90% of the well. "
    "Yours is positive. How likely is it that you are ill?",
    ("About 90%", "About 50%", "About 8%"),
    "About 8%",
    "The well are so many that their false alarms outnumber the true ones. Count the dots.",
    show,
    Step("Read an X-ray in Explore", "explore", "asia", {"xray": "yes"}),
)
