"""Lesson 3: least squares is maximum likelihood."""

import streamlit as st

from bayeslab import lessons
from bayeslab.lessons.lines import Noise
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_SLOPES = [i / 100 for i in range(-100, 301)]
_NOISES: dict[str, Noise] = {"Gaussian": "gaussian", "Laplace": "laplace", "Cauchy": "cauchy"}
_FORMULAS = {
    "Gaussian": r"-\tfrac12 \sum_i r_i^2 - \tfrac n2 \ln 2\pi",
    "Laplace": r"-\sum_i |r_i| - n \ln 2",
    "Cauchy": r"-\sum_i \ln (1 + r_i^2) - n \ln \pi",
}


def show(controls: Controls) -> None:
    slope = controls.slider("Slope", "slope", _SLOPES[::5], 0.3)
    intercept = controls.slider("Intercept", "intercept", [i / 5 for i in range(-10, 11)], 0.0)
    noise = controls.choice("Noise: the later ones throw more outliers", "noise", list(_FORMULAS))
    seed = controls.value("points", range(100), 0)
    controls.buttons("points", {"Other points": (seed + 1) % 100})
    points = lessons.noisy_line(_NOISES[noise], seed=seed + 9)
    fits = lessons.line_fits(points, _SLOPES, intercept, _NOISES[noise])
    left, right = st.columns(2)
    with left:
        chart(
            views.fitted_line(points, slope, intercept), 390, "The points, your line and its misses"
        )
    with right:
        chart(views.two_curves(fits, slope), 390, "Squared error and likelihood for each slope")
    error = fits["squared_error"]
    likelihood = fits["log_likelihood"]
    st.latex(
        rf"\text{{With misses }} r_i: \quad \sum_i r_i^2 = {error[slope]:.1f}, "
        rf"\quad \text{{least at slope }} \mathbf{{{error.idxmin():.2f}}}"
    )
    st.latex(
        rf"\ln P(D \mid h) = {_FORMULAS[noise]} = {likelihood[slope]:.1f}, "
        rf"\quad \text{{greatest at slope }} \mathbf{{{likelihood.idxmax():.2f}}}"
    )


LESSON = Lesson(
    "Least squares",
    "Why square the errors?",
    "One line has the least squared error. Another makes the points most likely. When are they sure to "
    "be the same line?",
    ("Always", "When the noise is Gaussian", "Never"),
    "When the noise is Gaussian",
    "The logarithm of a bell curve is a square, so one curve is the other upside down. Other noise "
    "forgives outliers more, and the peaks part.",
    show,
    Step("See measurements on Data", "data", "penguins"),
)
