"""What a column's heading says about its role."""

import re

from gemviz.files.tables.cells import folded

LABEL_WORDS = frozenset(
    ("label", "labels", "class", "classes", "target", "species", "variety", "outcome", "diagnosis")
) | frozenset(("klasse", "classe", "clase", "especie", "espèce", "etichetta", "etiqueta"))
# These name the label only if no other heading does.
WEAK_LABEL_WORDS = frozenset(("category", "group", "type", "cluster", "response", "result", "y"))

_IDENTIFIER = re.compile(
    r"(?:.* )?id|id .*|idx|index|rowid|rownames?|obs|no|nr|#|unnamed 0"
    r"|(?:row|sample|case|serial|record)(?: (?:no|nr|num|number|code number|names?))?|s[lr]? no"
)


def label_strength(heading: str) -> int:
    """Return 3 for "class", 2 for "wine class", 1 for "type" and 0 for other headings."""
    words = _words(heading)
    # "class size" is no label, but "class name" is.
    noun = words[-2:-1] if words[-1:] in (["name"], ["id"], ["code"]) else words[-1:]
    if LABEL_WORDS.intersection(noun):
        return 3 if len(words) == 1 else 2
    return int(" ".join(words) in WEAK_LABEL_WORDS)


def names_identifier(heading: str) -> bool:
    """Tell headings such as "id", "PassengerId" and "Row no."."""
    return _IDENTIFIER.fullmatch(" ".join(_words(heading))) is not None


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))
