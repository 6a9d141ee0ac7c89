"""Lesson 2: MAP against maximum likelihood."""

import random

import streamlit as st

from bayeslab import lessons
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_BAGS = (0.1, 0.3, 0.5, 0.7, 0.9)
_MOST_BALLS = 200


def show(controls: Controls) -> None:
    prior = controls.weights(
        "The prior: how many bags have each share of red",
        "bags",
        [f"{bag:.0%}" for bag in _BAGS],
        [1, 2, 20, 2, 1],
    )
    balls = "".join(ball for ball in controls.settings.get("balls", "rr") if ball in "rb")[
        :_MOST_BALLS
    ]
    ten = "".join(random.Random(len(balls)).choices("rb", [0.7, 0.3], k=10))
    controls.place.caption("Draw a ball, and put it back")
    controls.buttons(
        "balls",
        {"Red": f"{balls}r", "Blue": f"{balls}b", "Ten from a 70% bag": balls + ten, "Clear": ""},
    )
    history = lessons.weigh_hypotheses(_BAGS, prior, [ball == "r" for ball in balls])
    now, red, blue = history[history["seen"] == len(balls)], balls.count("r"), balls.count("b")
    st.markdown(f"**{red} red, {blue} blue** &nbsp; {_beads(balls)}")
    left, right = st.columns(2)
    with left:
        chart(views.standings(now), 370, "Prior, likelihood and posterior of each bag")
    with right:
        chart(views.picks(history), 370, "Each rule's pick after each ball")
    for name, flag, factor in (("ML", "ml", ""), ("MAP", "map", r" \, P(h)")):
        best = now[now[flag]].iloc[0]
        chance, picked = (
            best["chance"],
            r" \text{ or } ".join(f"{own:g}" for own in now["chance"][now[flag]]),
        )
        times = rf" \times {best['prior']:.3f}" * bool(factor)
        value = best["likelihood"] * (best["prior"] if factor else 1)
        st.latex(
            rf"h_\text{{{name}}} = \arg\max_h P(D \mid h){factor} = \mathbf{{{picked}}}, \quad "
            rf"{chance:g}^{{{red}}} \times {1 - chance:g}^{{{blue}}}{times} = \text{{{value:.3g}}}"
        )


def _beads(balls: str) -> str:
    return "… " * (len(balls) > 40) + " ".join(
        ":red[●]" if ball == "r" else ":blue[○]" for ball in balls[-40:]
    )


LESSON = Lesson(
    "MAP",
    "The likeliest, or the most probable?",
    "Of 26 bags, 20 hold half red balls and half blue. The rest hold 10%, 30%, 70% or 90% red. You pick "
    "a bag blindly and draw two balls: both red. Which kind of bag is most probable?",
    ("The 50% bag", "The 70% bag", "The 90% bag"),
    "The 50% bag",
    "The 90% bag fits the two balls best (maximum likelihood), but it is rare. MAP, the maximum a "
    "posteriori, weighs the fit by the prior. With more balls the prior fades, and they agree.",
    show,
    Step("Prior and posterior in Explore", "explore", "commute", {"late": "yes"}),
)
