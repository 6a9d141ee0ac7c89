"""A cross-validation as words, a table and charts."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import altair as alt
import pandas as pd

from bayeslab.evaluation.models import MODEL_NAMES
from bayeslab.views.charts import Chart
from bayeslab.views.palette import GRAPH, MODELS

if TYPE_CHECKING:
    from bayeslab.evaluation.scoreboard import Evaluation

_TITLES = {
    "exact_match": "Exact match",
    "accuracy": "Accuracy",
    "log_loss": "Log-loss",
    "brier": "Brier score",
}


def verdicts(evaluation: "Evaluation") -> list[str]:
    """Who leads, in predictions and in probabilities, and which of the gaps could be noise."""
    scores, rivals = evaluation.scores, [m for m in evaluation.models if m != "majority"]
    told = []
    for metric, praise in (
        ("exact_match", "gets the most rows wholly right ({:.1%})"),
        ("log_loss", "gives the best probabilities (log-loss {:.3f})"),
    ):
        best, *rest = evaluation.ranking(metric)
        close = [model for model in rest if not evaluation.beats(best, model, metric)]
        words = f"{_name(best)} {praise.format(scores.loc[best, metric])}."
        if close:
            words += f" Its lead over {_names(close)} is within noise."
        elif rest:
            words += " Its lead over every other model is beyond noise."
        if rivals and not any(evaluation.beats(model, "majority", metric) for model in rivals):
            words += " Nothing beats the majority guess beyond noise."
        told.append(words)
    return told


def score_table(evaluation: "Evaluation") -> pd.DataFrame:
    """The best first, each figure with its standard deviation over the folds."""
    scores, spread = (t.loc[evaluation.ranking()] for t in (evaluation.scores, evaluation.spread))
    table = {"Model": [_name(model) for model in scores.index]}
    for metric, title in _TITLES.items():
        style = ".1%" if metric in ("exact_match", "accuracy") else ".3f"
        pairs = zip(scores[metric], spread[metric], strict=True)
        table[title] = [f"{mean:{style}} ± {deviation:{style}}" for mean, deviation in pairs]
    for column, style in (("features", ",.0f"), ("parameters", ",.0f"), ("seconds", ".2f")):
        table[column.capitalize()] = ["" if pd.isna(x) else f"{x:{style}}" for x in scores[column]]
    return pd.DataFrame(table)


def accuracy_table(evaluation: "Evaluation", target: str) -> pd.DataFrame:
    own = evaluation.by_target.xs(target, level="target").groupby("model", sort=False)
    mean, spread = own.mean(), own.std()
    pairs = zip(mean["accuracy"], spread["accuracy"], strict=True)
    return pd.DataFrame(
        {
            "Model": [_name(model) for model in mean.index],
            "Accuracy": [f"{value:.1%} ± {deviation:.1%}" for value, deviation in pairs],
            "Log-loss": [f"{value:.3f}" for value in mean["log_loss"]],
        }
    )


def folds_chart(evaluation: "Evaluation", metric: str) -> Chart:
    """A small mark for each fold and a dot for their mean."""
    folds = evaluation.by_fold[metric].rename("score").reset_index()
    is_loss = metric == "log_loss"
    title = f"{_TITLES[metric]}: {'lower' if is_loss else 'higher'} is better"
    base = alt.Chart(folds.assign(model=folds["model"].map(_name))).encode(
        y=alt.Y("model:N", title=None, sort=[_name(m) for m in evaluation.ranking()]).axis(
            labelLimit=150, labelFontSize=13, grid=True
        ),
        color=_colour(evaluation.models).legend(None),
    )
    axis = alt.Axis(format=".2f" if is_loss else ".0%", tickCount=6)
    x = {"title": title, "scale": alt.Scale(zero=False, padding=10), "axis": axis}
    return alt.layer(
        base.mark_tick(thickness=2, size=12, opacity=0.6).encode(x=alt.X("score:Q", **x)),  # type: ignore[arg-type]
        base.mark_circle(size=170, opacity=1).encode(x=alt.X("mean(score):Q", **x)),  # type: ignore[arg-type]
    ).properties(height=70 + 28 * len(evaluation.models))


def confusion_chart(confusion: pd.DataFrame) -> Chart:
    """Each cell is shaded by its share of the row."""
    cells = confusion.stack().rename("rows").reset_index()
    cells["share"] = cells["rows"] / cells.groupby("true")["rows"].transform("sum").clip(lower=1)
    base = alt.Chart(cells).encode(
        x=alt.X("predicted:N", title="Predicted", sort=None).axis(labelAngle=0, labelLimit=90),
        y=alt.Y("true:N", title="True", sort=None).axis(labelLimit=110),
    )
    shade = alt.Opacity("share:Q", legend=None).scale(domain=[0, 1], range=[0.04, 0.6])
    return alt.layer(
        base.mark_rect(color=GRAPH["target"]).encode(opacity=shade),
        base.mark_text(color="currentColor", fontSize=14).encode(
            text=alt.Text("rows:Q", format=",")
        ),
    ).properties(height=280)


def roc_chart(evaluation: "Evaluation", target: str, state: str) -> Chart:
    curves = {model: evaluation.roc(model, target, state) for model in evaluation.models}
    return _curves(curves, ("false_alarms", "False alarms"), ("hits", "Hits"), points=False)


def calibration_chart(evaluation: "Evaluation", target: str, state: str) -> Chart:
    curves = {model: evaluation.calibration(model, target, state) for model in evaluation.models}
    filled = {model: curve[curve["rows"] >= 5] for model, curve in curves.items()}
    return _curves(
        filled, ("said", "Probability given"), ("seen", "How often it was so"), points=True
    )


def _curves(
    curves: dict[str, pd.DataFrame], x: tuple[str, str], y: tuple[str, str], points: bool
) -> Chart:
    rows = pd.concat(curve.assign(model=_name(model)) for model, curve in curves.items())
    unit, axis = alt.Scale(domain=[0, 1]), alt.Axis(format="%", tickCount=5)
    across, up = (
        alt.X(f"{x[0]}:Q", title=x[1], scale=unit, axis=axis),
        alt.Y(f"{y[0]}:Q", title=y[1], scale=unit, axis=axis),
    )
    diagonal = alt.Chart(pd.DataFrame({x[0]: [0, 1], y[0]: [0, 1]}))
    lines = alt.Chart(rows.assign(step=range(len(rows)))).mark_line(point=points)
    return alt.layer(
        diagonal.mark_line(color="currentColor", opacity=0.3, strokeDash=[4, 4]).encode(across, up),
        lines.encode(
            across,
            up,
            _colour(curves).legend(orient="bottom", columns=3, symbolType="circle"),
            order="step:Q",
            tooltip=[
                "model:N",
                alt.Tooltip("rows:Q") if points else alt.Tooltip("area:Q", format=".3f"),
            ],
        ),
    ).properties(height=500)


def _colour(models: Iterable[str]) -> alt.Color:
    colours = {_name(model): MODELS.get(model, GRAPH["belief"]) for model in models}
    return alt.Color("model:N", title=None).scale(
        domain=list(colours), range=list(colours.values())
    )


def _name(model: str) -> str:
    return MODEL_NAMES.get(model, model)


def _names(models: list[str]) -> str:
    *others, last = map(_name, models)
    return f"{', '.join(others)} and {last}" if others else last
