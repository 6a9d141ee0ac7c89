"""The cross-validation: over all targets, and target by target."""

import streamlit as st

import bayeslab as bl
from bayeslab.classifiers.names import MODEL_NAMES
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import bound
from bayeslab.ui.workspace import Workspace
from bayeslab.views.charts import scores
from bayeslab.views.text.scores import accuracy_table, score_table, verdicts


def settings(workspace: Workspace) -> None:
    with st.popover("Models", icon=":material/tune:"), st.container(width=380):
        st.pills(
            "Compare these with the majority guess",
            [model for model in MODEL_NAMES if model != "majority"],
            format_func=MODEL_NAMES.__getitem__,
            selection_mode="multi",
            wrap=True,
            **bound(workspace, "pages.compare.models"),
        )
        st.slider("Folds", 3, 10, **bound(workspace, "pages.compare.n_folds"))


def overall(workspace: Workspace) -> None:
    evaluation = _evaluation(workspace)
    for column, metric, verdict in zip(
        st.columns(2, gap="large"),
        ("exact_match", "log_loss"),
        verdicts(evaluation),
        strict=True,
    ):
        column.container(height=72, border=False).markdown(plain(verdict))
        column.altair_chart(scores.folds_chart(evaluation, metric), alt="Each model on each fold")
    st.dataframe(score_table(evaluation), hide_index=True, row_height=28)
    st.caption(
        f"{len(evaluation.truth):,} rows, each predicted by models that never saw it. Exact match needs "
        "every target right; the other scores are means over the targets. ± and ticks show the folds."
    )


def per_target(workspace: Workspace) -> None:
    evaluation = _evaluation(workspace)
    page = workspace.project.pages.compare
    counts = {
        target: labels.value_counts(sort=False) for target, labels in evaluation.truth.items()
    }
    options = [(target, state) for target in counts for state in counts[target].index]
    if page.focus not in options:
        target = options[0][0]
        page.focus = target, "yes" if "yes" in counts[target] else counts[target].idxmin()
    target, state = page.focus

    left, middle, right = st.columns(3, gap="medium")
    with left:
        with st.container(horizontal=True):
            st.selectbox(
                "About", options, format_func=" = ".join, **bound(workspace, "pages.compare.focus")
            )
            ranking = evaluation.ranking()
            model = st.selectbox("Mistakes of", ranking, format_func=MODEL_NAMES.__getitem__)
        confusion = scores.confusion_chart(evaluation.confusion(model, target))
        st.altair_chart(confusion, alt="True against predicted states")
        st.dataframe(accuracy_table(evaluation, target), hide_index=True, row_height=26)
    middle.markdown("**Does it rank the rows well?** (ROC)  \nThe nearer the top left, the better.")
    middle.altair_chart(scores.roc_chart(evaluation, target, state), alt="ROC curves")
    right.markdown(
        "**Can its odds be trusted?** (calibration)  \nThe nearer the diagonal, the better."
    )
    right.altair_chart(
        scores.calibration_chart(evaluation, target, state), alt="Calibration curves"
    )


def _evaluation(workspace: Workspace) -> "bl.Evaluation":
    page = workspace.project.pages.compare
    return workspace.project.evaluation(
        [name for name in MODEL_NAMES if name in page.models], page.n_folds
    )
