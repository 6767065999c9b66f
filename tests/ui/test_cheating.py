"""Cheating in the Monte Carlo tab."""

from dataclasses import replace

import msgspec
import numpy as np

from gemviz.analysis.validate import OVERLAPPING, SourceKind, TrialOptions
from gemviz.drawing.captions import law_text
from gemviz.drawing.charts.trials import Histograms, LawStyle
from gemviz.drawing.marks import Curve
from gemviz.model.methods.registry import METHODS
from gemviz.model.validation.cheats import ANSWER_ALL, BEST_START, COPIES
from gemviz.model.validation.trials import Trials


def cheat_on_the_square(user, cheat, trials):
    user.workspace.monte_carlo.options = TrialOptions(SourceKind.MECHANISM, trials=trials)
    user.workspace.display.open_tab("monte_carlo")
    (action,) = (a for a in user.monte_carlo.cheat.menu().actions() if a.text() == cheat.title)
    action.trigger()
    user.settle()
    return user.workspace.monte_carlo


def test_a_harmless_cheat_offers_the_overlapping_classes(user):
    user.workspace.loader.generate(OVERLAPPING, 120, 0)
    user.settle()
    user.document.set_k(14)
    monte_carlo = cheat_on_the_square(user, ANSWER_ALL, 30)
    panel = user.monte_carlo
    assert panel.headline.text().startswith("Not broken here")
    user.push(panel.offer)
    user.document.set_k(5)
    user.settle()
    assert [run.plan.options.population for run in monte_carlo.runs] == [OVERLAPPING] * 2
    assert panel.headline.text().endswith("of trials break the bound")
    assert ANSWER_ALL.premise in panel.text.text()
    assert "Without the cheat" in panel.text.text()


def test_a_cheat_is_saved_and_named_in_figures_and_run_ends_it(user):
    monte_carlo = cheat_on_the_square(user, COPIES, 3)
    data = user.document.data
    saved = msgspec.json.encode(monte_carlo.encoded(monte_carlo.snapshot(), data))
    monte_carlo.restore(monte_carlo.decoded(msgspec.Raw(saved), data))
    assert [run.experiment.cheat for run in monte_carlo.runs] == [None, COPIES]
    words = law_text(None, user.document.recipe, monte_carlo.runs, outdated=False)
    assert COPIES.premise in words.small_print
    assert "cheat" in words.without_caption().small_print
    monte_carlo.start()
    assert [run.experiment.cheat for run in monte_carlo.runs] == [None]


def test_a_method_without_a_start_says_so(user):
    monte_carlo = cheat_on_the_square(user, BEST_START, 1)
    user.document.use(replace(user.document.recipe, method=METHODS["hold-out"]()))
    user.settle()
    assert monte_carlo.current.out_of_reach
    assert "no best start" in user.monte_carlo.text.text()


def test_hand_drawn_points_show_real_gem_and_no_bar_is_cut(user):
    user.workspace.display.open_tab("monte_carlo")
    user.click((0.5, 0.5))
    user.settle()
    monte_carlo = user.workspace.monte_carlo
    monte_carlo.start(TrialOptions(trials=3))
    user.settle()
    assert user.monte_carlo.real.isChecked()
    run = monte_carlo.current
    run.trials = replace(Trials.joined([run.trials] * 10), real_errors=np.zeros(30))
    chart = Histograms(run.experiment.law, [run], user.document.recipe, LawStyle(real=True)).chart
    assert all(np.max(m.y) < chart.y.high for m in chart.marks if isinstance(m, Curve))
    assert chart.legend[1].text.startswith("real GEM (height ÷")
