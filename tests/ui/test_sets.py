"""File > Classify a File gives TCM's sets, as `gemviz tcm --predict` does."""

import threading
from dataclasses import replace

import pytest

from gemviz.cli.main import main
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.tcm.online import NextExample
from gemviz.state.answers import AnswerKind
from gemviz.ui.dialogs.answers import AnswersDialog
from gemviz.ui.theme import Theme
from tests.ui.tables import drifting, patients, shop, sorted_plane, written


@pytest.fixture
def open_online(user, tmp_path):
    """Opens a table, and then the Online tab with these options."""

    def open_online(frame, **options):
        path = written(frame, tmp_path / "table.csv")
        user.window.files.open_path(path)
        user.confirm_columns()
        user.workspace.online.change(**options)
        user.tab("online")
        return path

    return open_online


@pytest.fixture
def new(tmp_path):
    return written(patients(40, seed=9), tmp_path / "new.csv")


@pytest.mark.parametrize(
    ("table", "view"), [(patients, ""), (sorted_plane, ""), (shop, "--view learned")]
)
@pytest.mark.parametrize(
    ("options", "flags", "in_words"),
    [
        ({}, "", "δ = 5%, not by class, randomised with seed 0"),
        (
            {"delta": 0.2, "by_class": True, "seed": 7, "measure": "universal"},
            "--significance 0.2 --by-class --seed 7 --measure universal",
            "δ = 20%, by class, randomised with seed 7",
        ),
        ({"randomised": False, "shuffled": True}, "--deterministic --shuffle", "deterministic"),
    ],
)
def test_the_window_says_and_saves_what_the_command_does(
    user, open_online, tmp_path, capsys, table, view, options, flags, in_words
):
    training = open_online(table(200), **options)
    new = written(table(600), tmp_path / "new.csv")
    *summary, options_line, _ = user.classify(new).summary.toPlainText().splitlines()
    saved = user.save_answers(tmp_path / "window.csv")

    expected = tmp_path / "command.csv"
    flags = f"{view} {flags}".split()
    main(["tcm", str(training), "--predict", str(new), "-o", str(expected), *flags])
    assert saved.read_bytes() == expected.read_bytes()
    assert " ".join(capsys.readouterr().err.split()).endswith(" ".join(summary))
    assert in_words in options_line


def test_the_method_on_show_leaves_the_sets_alone(user, open_online, new, tmp_path):
    open_online(patients(200))
    user.classify(new)
    with_gem = user.save_answers(tmp_path / "gem.csv")
    user.document.use(replace(user.document.recipe, method=HoldOut()))
    user.settle()
    assert user.document.data.share
    user.classify(new)
    assert user.save_answers(tmp_path / "hold-out.csv").read_bytes() == with_gem.read_bytes()


def test_other_tabs_start_on_labels_and_the_chosen_kind_is_saved(user, tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("x,y\n0,0\n0,2.5\n")
    dialog = user.classify(path)
    assert dialog.choices[AnswerKind.LABELS].isChecked()
    labels = dialog.summary.toPlainText()
    assert "Answers for 2 rows" in labels

    user.push(dialog.choices[AnswerKind.SETS])
    assert not dialog.save_button.isEnabled()
    user.settle()
    assert "Sets for 2 rows" in dialog.summary.toPlainText()
    user.push(dialog.choices[AnswerKind.LABELS])
    assert dialog.summary.toPlainText() == labels
    user.push(dialog.choices[AnswerKind.SETS])
    assert user.save_answers(tmp_path / "out.csv").read_text().startswith("x,y,set,set size,")


def test_a_withheld_promise_comes_first_in_red(user, open_online, new):
    open_online(drifting())
    summary = user.classify(new).summary
    text = summary.toPlainText()
    assert text.startswith("There is no guarantee for these sets.\nThe rows drift")
    assert "at most" not in text
    assert Theme.of(summary).error.lower() in summary.toHtml()


def test_a_measure_that_cannot_take_the_data_says_so_and_labels_still_work(user, open_online, new):
    open_online(patients(200), measure="p-tcm")
    dialog = user.classify(new)
    assert "This measure needs generated points" in dialog.summary.toPlainText()
    assert not dialog.save_button.isEnabled()
    user.push(dialog.choices[AnswerKind.LABELS])
    user.settle()
    assert "Answers for 40 rows" in dialog.summary.toPlainText()
    assert dialog.save_button.isEnabled()


def test_a_missing_feature_is_named_as_text(user, open_online, new):
    open_online(patients(200).rename(columns={"u": "<b>u&amp;"}))
    text = user.classify(new).summary.toPlainText()
    assert text.startswith("Cannot classify new.csv.")
    assert "<b>u&amp;" in text


def test_cancel_stops_the_work_after_the_rows_in_hand(user, open_online, new, monkeypatch):
    open_online(patients(200))
    release = threading.Event()
    workers = []

    class Held(NextExample):
        def p_values(self, places, taus):
            workers.append(threading.current_thread())
            release.wait(60)
            return super().p_values(places, taus)

    monkeypatch.setattr("gemviz.analysis.sets.NextExample", Held)
    monkeypatch.setattr("gemviz.analysis.sets.ROWS_AT_ONCE", 4)
    user.choose("Classify a File")
    user.pick_file(new)
    dialog = user.dialog(AnswersDialog)
    user.qtbot.waitUntil(lambda: bool(workers))
    assert dialog.progress.isVisible()
    assert dialog.close_button.text() == "Cancel"
    user.push(dialog.close_button)
    assert not user.workspace.jobs.running
    release.set()
    workers[0].join()
    user.settle()
    assert len(workers) == 1
