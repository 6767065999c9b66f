"""The words of a lesson: a little Markdown, with formulas in LaTeX between dollar signs."""

import html
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree import ElementTree

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Sets a formula as HTML, given its source and whether it has a line of its own. "" means it is bad.
Typesetter = Callable[[str, bool], str]

LONGEST_FORMULA = 400
# In units of the type's size. A larger picture comes from a slip such as \hspace{9999em}.
LARGEST_PICTURE = 60
# Attributes such as href and style could bring anything into a page.
SAFE_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
    *("mathvariant", "maxsize", "minsize", "stretchy", "width"),
}
PICTURE_TYPE_SIZE = 100


class Picture(NamedTuple):
    """A formula as SVG in the "currentColor". Its lengths are in units of the type's size."""

    svg: str
    width: float
    height: float
    depth: float


def caption_html(markdown: str, typeset: Typesetter | None = None) -> str:
    """Render emphasis, code, lists and formulas as HTML, the last as MathML by default.

    Tags, links and pictures stay plain text, and a bad formula shows its source.
    """
    rendered: str = _parser().render(markdown, {"typeset": typeset or mathml})
    return rendered


def phrase_html(markdown: str, typeset: Typesetter | None = None) -> str:
    """Like `caption_html`, for a few words that make no paragraph of their own."""
    rendered: str = _parser().renderInline(markdown, {"typeset": typeset or mathml})
    return rendered


def answer_html(solution: str, answer: str, typeset: Typesetter | None = None) -> str:
    """Render an answer, led in bold by the `solution` of any exercise."""
    rest = caption_html(answer, typeset)
    if not solution:
        return rest
    start = f"<p><strong>{phrase_html(solution.rstrip('.'), typeset)}.</strong>"
    if rest.startswith("<p>"):
        return f"{start} {rest.removeprefix('<p>')}"
    return f"{start}</p>{rest}"


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(_renderer: Any, tokens: Any, index: int, _options: Any, env: Any) -> str:
        source = tokens[index].content
        is_alone = tokens[index].type == "math_inline_double"
        signs = "$$" if is_alone else "$"
        as_typed = f"<code>{html.escape(signs + source + signs)}</code>"
        return env["typeset"](source, is_alone) or as_typed

    parser = MarkdownIt("zero").enable(["emphasis", "backticks", "list", "escape", "newline"])
    # With these rules, prices as in "$5 and $6" stay text.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.disable("math_block")
    parser.add_render_rule("math_inline", formula)
    parser.add_render_rule("math_inline_double", formula)
    return parser


@lru_cache(maxsize=1024)
def mathml(source: str, is_alone: bool) -> str:
    """Return a formula as MathML that is safe to put into a page, or "" if it is bad."""
    from latex2mathml.converter import convert_to_element

    if len(source) > LONGEST_FORMULA or not _has_paired_braces(source):
        return ""
    try:
        root = convert_to_element(source, display="block" if is_alone else "inline")
    except Exception:  # The converter's errors have no common base, and some are IndexError.
        return ""
    for element in root.iter():
        element.attrib = {key: value for key, value in element.items() if key in SAFE_ATTRIBUTES}
        # The converter writes characters as entities, and leaves an unknown command as it is.
        element.text = html.unescape(element.text or "")
        if element.text.startswith("\\") and len(element.text) > 1:
            return ""
        if element.tag in ("mfrac", "msub", "msup", "mover", "munder") and len(element) != 2:
            return ""
    return ElementTree.tostring(root, "unicode", short_empty_elements=False)


def _has_paired_braces(source: str) -> bool:
    plain = source.replace("\\\\", "").replace("\\{", "").replace("\\}", "")
    return plain.count("{") == plain.count("}")


@lru_cache(maxsize=1024)
def picture(source: str, is_alone: bool) -> Picture | None:
    """Set a formula as shapes, or return None if it is bad. The first call is slow."""
    from ziamath.config import config
    from ziamath.zmath import Math

    # Qt draws only the older form of SVG.
    config.svg2 = False
    markup = mathml(source, is_alone)
    try:
        formula = Math(markup, size=PICTURE_TYPE_SIZE)
        svg = formula.svgxml()
        _, top, width, height = (float(each) for each in svg.attrib["viewBox"].split())
    except Exception:  # As above. An empty markup fails too.
        return None
    if not 0 < min(width, height) <= max(width, height) <= LARGEST_PICTURE * PICTURE_TYPE_SIZE:
        return None
    text = ElementTree.tostring(svg, "unicode").replace('"black"', '"currentColor"')
    lengths = (length / PICTURE_TYPE_SIZE for length in (width, height, top + height))
    return Picture(text, *lengths)


def set_ahead(markdown: str) -> None:
    """Do the slow part of setting a text's formulas, which may be on another thread."""
    if "$" in markdown:
        caption_html(markdown, lambda source, is_alone: str(bool(picture(source, is_alone))))
