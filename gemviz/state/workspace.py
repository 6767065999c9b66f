"""All the state behind one window, wired together."""

from gemviz.state.analysis import Analysis
from gemviz.state.document import Document
from gemviz.state.jobs import Jobs
from gemviz.state.k_sweep import KSweep
from gemviz.state.loading import Loader
from gemviz.state.stage import Stage
from gemviz.state.tradeoff import Tradeoff
from gemviz.state.walkthrough import Walkthrough


class Workspace:
    """Data flow one way: an edit changes the document, the analyses follow, the views redraw."""

    def __init__(self) -> None:
        self.jobs = Jobs()
        self.document = Document()
        self.loader = Loader(self.document, self.jobs)
        self.analysis = Analysis(self.document, self.jobs)
        self.tradeoff = Tradeoff(self.document, self.analysis, self.jobs)
        self.stage = Stage(self.document, self.analysis)
        self.walkthrough = Walkthrough(self.analysis, self.stage)
        self.k_sweep = KSweep(self.document, self.analysis)

    def close(self) -> None:
        self.jobs.stop_all()
