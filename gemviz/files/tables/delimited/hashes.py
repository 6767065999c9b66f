"""Telling rows whose id starts with a number sign, as #12 does, from comments."""

import re

from gemviz.files.tables.cells import is_number, is_word

SAMPLED_LINES = 200

_ID = re.compile(r"\s*#(?P<name>\w[\w./-]*+)(?= *(?P<separator>[,;|\t])| )")


def quote_hashed_ids(lines: list[str]) -> list[int]:
    """Put such ids in quotes, and return the lines for which that is a guess.

    A row that was commented out is told by the rows that were not: their first cells are
    numbers, or include its own.
    """
    ids = {i: match for i, line in enumerate(lines) if "#" in line and (match := _ID.match(line))}
    if not ids:
        return []
    separator = ids[max(ids)]["separator"]
    ids = {i: match for i, match in ids.items() if _is_row(lines[i].split(separator))}
    sample = range(0, len(lines), len(lines) // SAMPLED_LINES | 1)
    others = [lines[i].split(separator) for i in sample if not lines[i].lstrip().startswith("#")]
    others = list(filter(_is_row, others))
    firsts = {cells[0].strip() for cells in others}
    # A header such as "id,2019,2020" looks like one row.
    if len(others) > 1:
        if len(firsts) < len(others) or not all(map(is_word, firsts)):
            return []
        widths = set(map(len, others))
        ids = {i: match for i, match in ids.items() if len(lines[i].split(separator)) in widths}
    elif len(ids) <= len(others):
        return []
    # Once ids are known to start so, a row that misses a value is a row too.
    if ids:
        start, width = min(ids), len(lines[min(ids)].split(separator))
        for i in range(len(lines)):
            match = ids.get(i) or _ID.match(lines[i])
            alike = match and len(lines[i].split(separator)) == width
            if match and (i in ids or (alike and (i > start or match["name"].isdigit()))):
                lines[i] = f'"#{match["name"]}"{lines[i][match.end() :]}'
    return [i + 1 for i in ids] if len(others) > 1 else []


def _is_row(cells: list[str]) -> bool:
    return any(is_number(cell.strip()) for cell in cells[1:]) and len(cells) > 2
