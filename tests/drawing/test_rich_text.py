"""Captions: a little Markdown, and formulas."""

from xml.etree import ElementTree

import numpy as np
import pytest

from gemviz.drawing.rich_text import caption_html, mathml, picture


def test_captions_have_no_markup_of_their_own_and_no_remote_content():
    html = caption_html("*a* <img src=x> ![b](http://b.test/c.png) [d](javascript:e) &lt;")
    assert html == (
        "<p><em>a</em> &lt;img src=x&gt; ![b](http://b.test/c.png) [d](javascript:e) &amp;lt;</p>\n"
    )


def test_a_formula_becomes_mathml_and_shapes():
    html = caption_html(r"The mean is $\frac{k}{N}$, so $$a_1 * b_2 * c$$")
    assert "<mfrac><mrow><mi>k</mi></mrow><mrow><mi>N</mi></mrow></mfrac>" in html
    assert 'display="block"' in html
    assert "<em>" not in html
    letter, fraction = picture("k", False), picture(r"\frac{k}{N}", True)
    assert letter.depth < 0.1 < fraction.depth
    assert fraction.height > 2 * letter.height


@pytest.mark.parametrize("text", ["$5 and $6", "from $ 5 to $ 7", "US$5 or US$6", "$"])
def test_prices_stay_text(text):
    assert caption_html(text) == f"<p>{text}</p>\n"


@pytest.mark.parametrize("source", [r"\frac{k}", r"\nosuch", "x^", "{k", r"\left(", "x" * 401])
def test_a_bad_formula_shows_its_source(source):
    assert caption_html(f"${source}$") == f"<p><code>${source}$</code></p>\n"
    assert picture(source, False) is None


def test_no_formula_raises_or_brings_its_own_markup():
    rng = np.random.default_rng(0)
    pieces = [*"{}^_&<>x1 ", r"\frac", r"\text{<script>}", r"\href{http://a.test}", r"\sqrt", r"\\"]
    pieces += [r"\style{color:red}", r"\begin{matrix}", r"\end{matrix}", r"\hspace{9999em}"]
    good = 0
    for _ in range(300):
        source = "".join(rng.choice(pieces, rng.integers(1, 6)))
        if markup := mathml(source, False):
            good += 1
            for element in ElementTree.fromstring(markup).iter():
                assert element.tag.startswith("m")
                assert not {"href", "style"} & set(element.attrib)
        shapes = picture(source, False)
        assert shapes is None or shapes.width <= 60
    assert good > 30
