"""Lesson 7: naive Bayes."""

import streamlit as st

from bayeslab import lessons
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_CLUES = ["free", "link", "stranger", "meeting"]


def show(controls: Controls) -> None:
    part = controls.choice("Part", "part", ["A zero count", "A copied feature"], shows_label=False)
    (_zero if part == "A zero count" else _copies)(controls)


def _zero(controls: Controls) -> None:
    present = controls.several("The mail has", "has", _CLUES, ",".join(_CLUES))
    alpha = controls.slider(
        "Added to every count (Laplace)", "alpha", [0, 0.1, 0.5, 1, 2, 5, 10], 0
    )
    table, row = lessons.mailbox(), {clue: "yes" if clue in present else "no" for clue in _CLUES}
    worked = lessons.naive_product(table, "mail", row, alpha)
    factors = worked.iloc[:-2]
    for kind in ("spam", "real"):
        own = table[table["mail"] == kind]
        counts = [
            (len(own), len(table)),
            *(((own[clue] == row[clue]).sum(), len(own)) for clue in _CLUES),
        ]
        names = ["prior", *(f"{'no ' * (clue not in present)}{clue}" for clue in _CLUES)]
        terms = [
            rf"\underset{{\text{{{name}}}}}{{\frac{{{k + alpha:g}}}{{{n + 2 * alpha:g}}}}}"
            for name, (k, n) in zip(names, counts, strict=True)
        ]
        product = r" \times ".join(terms)
        st.latex(rf"\text{{{kind}: }} \quad {product} = {factors[kind].prod():.5f}")
    spam, real = worked.loc["product", ["spam", "real"]]
    st.latex(
        rf"P(\text{{spam}} \mid \text{{this mail}}) = \frac{{{spam:.5f}}}{{{spam:.5f} + {real:.5f}}}"
        rf" = \mathbf{{{worked.loc['posterior', 'spam']:.3f}}}"
    )
    so_far = factors.cumprod()
    beliefs = (so_far["spam"] / so_far.sum(axis=1)).rename(
        lambda name: name if name == "prior" else f"and {name}"
    )
    chart(
        views.bars(beliefs.to_dict(), "Chance of spam", (beliefs.index[-1],)),
        290,
        "The belief, clue by clue",
    )


def _copies(controls: Controls) -> None:
    copies = controls.slider('Extra copies of the column "free"', "copies", range(5), 1)
    table, row = lessons.mailbox(), {"free": "yes", "link": "no"}
    before, now = (
        lessons.copied_feature(table, "mail", row, "free", n)["spam"] for n in (0, copies)
    )
    worked = lessons.naive_product(table, "mail", row)
    free, link = (worked["spam"] / worked["real"]).iloc[1:3]
    st.markdown(
        'A mail says "free" and has no link. A copy of a column tells nothing new, '
        "yet naive Bayes counts it again."
    )
    answers = {
        f"{model}{how}": own[model]
        for model in now.index
        for how, own in (("", before), (f", with {copies} more", now))
    }
    chart(
        views.bars(answers, "Chance of spam", tuple(answers)[1::2]),
        340,
        "Each model, without and with the copies",
    )
    st.latex(
        rf"\text{{Naive odds}} = \underset{{\text{{free}}}}{{{free:.2f}}}^{{\mathbf{{{copies + 1}}}}} \times "
        rf"\underset{{\text{{no link}}}}{{{link:.2f}}} = {free ** (copies + 1) * link:.2f}"
    )
    st.markdown(
        "**SPODE** and **TAN** let a feature depend on one other. Given the original, a copy is almost "
        "certain in either class, so it hardly moves the odds."
    )


LESSON = Lesson(
    "Naive Bayes",
    "What can go wrong in a product?",
    'A mail from a stranger says "free" and has a link, as most spam does. It also says "meeting", which '
    "none of the 20 spam mails we learned from did. "
    "By plain counting, what chance of spam does naive Bayes give?",
    ("Over 90%", "About 50%", "Exactly 0"),
    "Exactly 0",
    "It multiplies one factor for each clue, and one zero wipes out the rest. "
    "Adding a little to every count mends that.",
    show,
    Step("Race it with TAN in Compare", "compare", "anes96"),
)
