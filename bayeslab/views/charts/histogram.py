"""A column's numbers with its cut points. It stands apart so that the first page need not load Altair."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from bayeslab.views.palette import GRAPH


def histogram(values: pd.Series, cuts: Sequence[float]) -> alt.LayerChart | alt.FacetChart:
    """A column's numbers, with a line at each cut."""
    numbers = values.to_numpy(float, na_value=np.nan)
    counts, edges = np.histogram(numbers[np.isfinite(numbers)], bins=50)
    bars = pd.DataFrame({"from": edges[:-1], "to": edges[1:], "rows": counts})
    x = alt.X("from:Q", title=None).scale(zero=False, nice=False).axis(tickCount=10)
    lines = alt.Chart(pd.DataFrame({"from": list(cuts)}, dtype=float)).encode(x=x)
    return alt.layer(
        alt.Chart(bars)
        .mark_bar(color=GRAPH["belief"], opacity=0.6)
        .encode(x=x, x2="to:Q", y=alt.Y("rows:Q", title="Rows"), y2=alt.datum(0)),
        lines.mark_rule(color="currentColor", strokeWidth=2),
        lines.mark_text(color="currentColor", y=-9, fontSize=13).encode(text="from:Q"),
    ).properties(height=330)
