"""Lesson 5: the Bayes optimal classifier."""

import streamlit as st

from bayeslab import lessons
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_NAMES = ("A", "B", "C")


def show(controls: Controls) -> None:
    weights = controls.weights(
        "How probable each model is, after the data", "weight", _NAMES, [45, 30, 25]
    )
    percents = controls.weights(
        "The chance of rain that each gives, in percent", "rain", _NAMES, [80, 10, 20]
    )
    chances = [percent / 100 for percent in percents]
    vote = lessons.vote(chances, weights)
    names = [
        f"{name}, with weight {weight:.0%}"
        for name, weight in zip(_NAMES, vote.weights, strict=True)
    ]
    answers = {
        f"MAP: model {_NAMES[vote.best]} alone": vote.by_best,
        "Bayes optimal: the weighted vote": vote.weighted,
    }
    forecasts = dict(zip(names, chances, strict=True))
    bars = views.bars(forecasts | answers, "Chance of rain", marked=tuple(answers), line=0.5)
    chart(bars, 300, "Each model's forecast, the MAP one, and the weighted vote")
    terms = (
        rf"{p:g} \times \tfrac{{{w}}}{{{sum(weights)}}}"
        for p, w in zip(chances, weights, strict=True)
    )
    st.latex(r"P(\text{rain} \mid D) = \sum_h P(\text{rain} \mid h) \, P(h \mid D)")
    st.latex(rf"= {' + '.join(terms)} = \mathbf{{{vote.weighted:.3f}}}")
    best = [name for name, weight in zip(_NAMES, weights, strict=True) if weight == max(weights)]
    if len(best) > 1:
        st.markdown(
            f"{' and '.join(best)} tie as the most probable. MAP must pick one, and takes {best[0]}."
        )
    differ = (vote.by_best - 0.5) * (vote.weighted - 0.5) < 0
    st.markdown(
        f"**Here the two {'disagree' if differ else 'do not disagree'}.** There are too many networks to ask "
        "them all, so **AveragedBNC** asks many good ones and averages their answers."
    )


LESSON = Lesson(
    "Bayes optimal",
    "Trust the best model, or all of them?",
    "Model A is the most probable, at 45%, and gives rain an 80% chance. B, at 30%, gives it 10%. C, at "
    "25%, gives it 20%. What should you bet on?",
    ("Rain", "No rain", "It is a toss-up"),
    "No rain",
    "A is the best single model, yet it is more probably wrong than right. Given these weights, no "
    "rule bets better on average than the weighted vote.",
    show,
    Step("Try AveragedBNC in Compare", "compare", "penguins"),
)
