"""The pages of all built-in lessons, with an index, for a course's web space."""

import html
from string import Template

from gemviz.files.resources import LESSONS, asset
from gemviz.model.work import Work, reporting
from gemviz.state.workspace import without_a_window
from gemviz.version import __version__
from gemviz.web.page import page_html, style_sheet

INDEX = "index.html"


def course_pages() -> Work[dict[str, str]]:
    """Return each page by the name of its file."""
    pages = {}
    items = []
    for done, lesson in enumerate(LESSONS):
        with without_a_window() as workspace:
            snapshot = workspace.store.read(lesson.path)
        name = f"{lesson.name}.html"
        work = page_html(snapshot, lesson.title, index=INDEX)
        pages[name] = yield from reporting(work, done / len(LESSONS))
        link = f'<a href="{name}">{html.escape(lesson.title)}</a>'
        items.append(f"<li>{link}<p>{html.escape(lesson.about)}</p></li>")
    template = Template(asset("page/index.html").read_text("utf-8"))
    pages[INDEX] = template.substitute(
        style=style_sheet(), lessons="\n".join(items), version=__version__
    )
    return pages
