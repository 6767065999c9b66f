"""What `gemviz crossval` prints."""

import json
import textwrap
from collections.abc import Container, Sequence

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

TEXT_WIDTH = 100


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
    return json.dumps(content, indent=2)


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
    columns = []
    for index, texts in enumerate(zip([h.text for h in headings], *cells, strict=True)):
        align = str.ljust if index in of_words else str.rjust
        columns.append([align(text, max(map(len, texts))) for text in texts])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
