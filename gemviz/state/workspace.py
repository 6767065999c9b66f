"""All the state behind one window, wired together."""

from gemviz.state.background.jobs import Jobs
from gemviz.state.background.workers import Workers
from gemviz.state.canvas.stage import Stage
from gemviz.state.canvas.view import View
from gemviz.state.crossval.validator import CrossValidator
from gemviz.state.document import Document
from gemviz.state.gem.analysis import Analysis
from gemviz.state.gem.k_sweep import KSweep
from gemviz.state.gem.tradeoff import Tradeoff
from gemviz.state.gem.walkthrough import Walkthrough
from gemviz.state.keeping.keeper import Keeper
from gemviz.state.loading import Loader
from gemviz.state.online.analysis import TcmAnalysis
from gemviz.state.online.replay import Replay
from gemviz.state.validation.law_view import LawView
from gemviz.state.validation.monte_carlo import MonteCarlo
from gemviz.state.validation.trial_viewer import TrialViewer


class Workspace:
    """Data flow one way: an edit changes the document, the analyses follow, the views redraw."""

    def __init__(self) -> None:
        self.jobs = Jobs()
        self.document = Document()
        self.loader = Loader(self.document, self.jobs)
        self.analysis = Analysis(self.document, self.jobs)
        self.tradeoff = Tradeoff(self.document, self.analysis, self.jobs)
        self.stage = Stage(self.document, self.analysis)
        self.view = View(self.document, self.stage)
        self.walkthrough = Walkthrough(self.analysis, self.stage)
        self.workers = Workers()
        self.monte_carlo = MonteCarlo(self.document, self.jobs, self.workers)
        self.law_view = LawView()
        self.trial_viewer = TrialViewer(
            self.document, self.monte_carlo, self.stage, self.jobs, self.workers
        )
        self.cross_validator = CrossValidator(self.document, self.jobs)
        self.tcm = TcmAnalysis(self.document, self.jobs)
        self.replay = Replay(self.document, self.tcm, self.stage, self.jobs)
        self.keeper = Keeper(
            self.document, self.stage, self.view, self.monte_carlo, self.law_view, self.jobs
        )
        self.k_sweep = KSweep(self.document, self.analysis)

    def close(self) -> None:
        self.cross_validator.close()
        self.jobs.stop_all()
        self.workers.shutdown()
        self.keeper.close()
