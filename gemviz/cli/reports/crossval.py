"""What `gemviz crossval` prints."""

import textwrap
from collections.abc import Container, Sequence

from gemviz.cli.reports.layout import TEXT_WIDTH, aligned, json_text
from gemviz.files.tables.wording import listed_names
from gemviz.state.crossval.report import (
    COMPARISON_HEADINGS,
    COMPARISON_NOTE,
    SCORE_HEADINGS,
    WORDY_COLUMNS,
    Heading,
    Report,
    score_record,
)


def as_json(report: Report) -> str:
    result, protocol = report.result, report.result.protocol
    content = {
        "rows": protocol.rows,
        "n": protocol.n,
        "tested": protocol.tested,
        "features": report.feature_names,
        "classes": report.class_names,
        "seed": protocol.seed,
        "standardised": protocol.standardise,
        "ladder": protocol.ladder,
        "results": [{**score_record(score), "tied": score.tied} for score in result.scores],
        "failures": [failure._asdict() for failure in result.failures],
        "comparison": report.comparison_records(),
    }
    return json_text(content)


def as_text(report: Report) -> str:
    features = _wrapped(f"Features: {listed_names(report.feature_names)}.")
    blocks = [
        f"{report.subject}\n{features}\n{report.method}",
        _table(SCORE_HEADINGS, report.score_cells()),
        _wrapped(" ".join(report.caveats)),
        _table(COMPARISON_HEADINGS, report.comparison_cells(), WORDY_COLUMNS),
        _wrapped(COMPARISON_NOTE * report.result.protocol.compare),
    ]
    return "\n\n".join(filter(None, blocks))


def _wrapped(text: str) -> str:
    return textwrap.fill(text, TEXT_WIDTH)


def _table(
    headings: Sequence[Heading], cells: Sequence[Sequence[str]], of_words: Container[int] = ()
) -> str:
    if not cells:
        return ""
    return "\n".join(aligned([[heading.text for heading in headings], *cells], of_words))
