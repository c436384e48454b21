"""Plotly figures for the run page and a team's history."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from nerboard.results.breakdowns import BreakdownRow
from nerboard.results.reports import RunReport
from nerboard.results.templatetags.tracks import track_title
from nerscore import escape_for_plotly, named_axis

Figure = dict[str, Any]

BARS = (("precision", "Precision", "#8fc1e3"), ("recall", "Recall", "#e9bd6b"), ("f1", "F1", "var(--accent)"))
MOST_GROUPS = 20  # beyond this many classes, only F1 is drawn


def class_bars(classes: Sequence[BreakdownRow]) -> Figure:
    bars = [
        {
            "type": "bar",
            "name": title,
            "x": list(range(len(classes))),
            "y": [round(part.figures[key], 2) for part in classes],
            "marker": {"color": colour},
            "hovertemplate": "%{y:.2f}",
        }
        for key, title, colour in BARS
    ]
    layout = {
        "height": 340,
        "hovermode": "x unified",
        "xaxis": named_axis([part.name for part in classes]) | {"fixedrange": True},
        "yaxis": {"range": [0, 100], "fixedrange": True},
        "legend": {"orientation": "h", "y": 1.14},
        "showlegend": True,
        "meta": {"minWidth": 18 * len(classes)},
    }
    return {"data": bars if len(classes) <= MOST_GROUPS else bars[-1:], "layout": layout}


def scores_over_time(reports: Sequence[RunReport]) -> Figure | None:
    lines: dict[tuple[str, str], list[RunReport]] = defaultdict(list)
    for report in reversed(reports):
        if report.figure is not None:
            lines[report.run.phase.name, report.run.track.name].append(report)
    if not lines:
        return None
    times = [report.run.received_at for line in lines.values() for report in line]
    titles = {report.ranking_metric.title for line in lines.values() for report in line}
    several_tracks = len({track for _, track in lines}) > 1
    data = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": escape_for_plotly(f"{phase}, {track_title(track)}" if several_tracks else phase),
            "x": [f"{report.run.received_at:%Y-%m-%d %H:%M:%S.%f}" for report in line],
            "y": [report.figure for report in line],
            "text": [escape_for_plotly(report.run.name or str(report.run)) for report in line],
            "hovertemplate": "%{text}: %{y:.2f}<extra></extra>",
        }
        for (phase, track), line in lines.items()
    ]
    layout = {
        "height": 300,
        "showlegend": True,
        "xaxis": {"type": "date", "title": {"text": "Received (UTC)"}, "range": _time_range(times)},
        "yaxis": {"title": {"text": escape_for_plotly(titles.pop()) if len(titles) == 1 else "Score"}},
        "legend": {"orientation": "h", "y": 1.16},
    }
    return {"data": data, "layout": layout}


def _time_range(times: Sequence[datetime]) -> list[str]:
    """Without a margin, a single run would get ticks in milliseconds."""
    margin = max((max(times) - min(times)) / 20, timedelta(minutes=5))
    return [f"{end:%Y-%m-%d %H:%M:%S}" for end in (min(times) - margin, max(times) + margin)]
