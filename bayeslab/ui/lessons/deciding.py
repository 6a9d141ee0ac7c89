"""Lesson 10: expected utility, and what a forecast is worth."""

from functools import cache

import pandas as pd
import streamlit as st

import bayeslab as bl
from bayeslab import lessons
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_PERCENTS = range(5, 100, 5)


def show(controls: Controls) -> None:
    rain = controls.slider("Chance of rain", "rain", _PERCENTS, 10, "%") / 100
    accuracy = controls.slider("The forecast is right", "right", range(50, 101, 5), 80, "%") / 100
    chart(views.prospects(_curves(accuracy), rain), 290, "Expected utility by the chance of rain")
    blind = bl.solve(lessons.party(rain))
    options = blind.option_utilities("place")
    st.latex(
        rf"\text{{park: }} {rain:g} \times 0 + {1 - rain:.2g} \times 100 = \mathbf{{{options['park']:.3g}}}"
        rf" \qquad \text{{hall: }} \mathbf{{{options['hall']:.3g}}}"
    )
    informed = lessons.party(rain, accuracy)
    st.markdown("  \n".join(_on_hearing(informed, word) for word in ("rain", "dry")))
    better = bl.solve(informed).expected_utility
    worth = round(better - blind.expected_utility, 9) + 0
    st.latex(
        rf"\text{{The forecast is worth }} {better:.4g} - {blind.expected_utility:.4g}"
        rf" = \mathbf{{{worth:.3g}}}"
    )


def _on_hearing(party: bl.Diagram, word: str) -> str:
    given = {"forecast": word}
    said = bl.query(party.network, "forecast")[word]
    rain = bl.query(party.network, "weather", given)["rain"]
    options = bl.solve(party, given).option_utilities("place")
    return (
        f'It says "{word}" {said:.1%} of the time. Then rain is {rain:.1%}: '
        f"take the **{options.idxmax()}**, for {options.max():.3g}."
    )


@cache
def _curves(accuracy: float) -> pd.DataFrame:
    rows = {}
    for rain in (percent / 100 for percent in range(0, 101, 2)):
        options = bl.solve(lessons.party(rain)).option_utilities("place")
        informed = bl.solve(lessons.party(rain, accuracy)).expected_utility
        rows[rain] = {**options, "by forecast": informed}
    return pd.DataFrame(rows).T


LESSON = Lesson(
    "Deciding",
    "What is a forecast worth?",
    "A party in the park is worth 100 if it is dry, and 0 if it rains. In the hall it is worth 60. The "
    "chance of rain is 10%. What is a forecast worth that is right 80% of the time?",
    ("Nothing", "About 5", "About 20"),
    "Nothing",
    'Even after "rain", the chance is just 31%, and the park is still best. '
    "News is worth something only if it could change what you do.",
    show,
    Step("Decide on a festival", "explore", "festival"),
)
