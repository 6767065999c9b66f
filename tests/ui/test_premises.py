"""The risk comes first, and no bound is shown that the rows do not bear out."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage, QPainter

from gemviz.analysis.validate import TrialOptions
from gemviz.cli.main import main
from gemviz.cli.output import NO_GUARANTEE
from gemviz.drawing.charts.online import ABOUT_MARTINGALE
from gemviz.drawing.figures import PLOTS, TCM_CHARTS, FigureOptions
from gemviz.files.exports import json_text
from gemviz.model.data.prepared import SPREAD_AXIS
from gemviz.model.methods.holdout.method import HoldOut
from gemviz.model.methods.registry import GIVEN_SCORES
from gemviz.model.work import completed
from gemviz.ui.dialogs.columns import ALL_FEATURES, SCORES, ColumnsDialog
from gemviz.ui.export.report import continued_lines
from gemviz.ui.goal import EACH_CLASS
from gemviz.ui.theme import Theme
from gemviz.web.page import page_html
from tests.driving import generate
from tests.ui.tables import drifting, patients, scored, shop, wards, written
from tests.ui.test_export import renderer_of, text_in

# "Over 99%" is a share with no answer.
PROMISE = re.compile(r"(at most|≤|over(?! 99%)|bound|mean) (about )?[\d.]+%|Beta\(", re.I)


@pytest.fixture
def opening(user, tmp_path):
    """Opens a table as far as its dialog."""

    def opening(frame):
        user.window.files.open_path(written(frame, tmp_path / "table.csv"))
        dialog = user.dialog(ColumnsDialog)
        user.settle()
        return dialog

    return opening


def agrees(user, capsys, tmp_path, *flags):
    main(["fit", str(tmp_path / "table.csv"), *flags, "--json"])
    fields = json.loads(json_text(user.workspace.fitting.result.fields()))
    return fields == json.loads(capsys.readouterr().out)


def test_a_plain_table_is_asked_about_before_any_result(user, opening, capsys, tmp_path):
    before = user.workspace.fitting.result
    dialog = opening(patients())
    assert user.workspace.fitting.result is before
    assert (dialog.goal.risk.value(), dialog.goal.method.methods.currentText()) == (5, "GEM")
    assert not dialog.options.isVisible()
    user.type_into(dialog.goal.risk, "0.1")
    assert dialog.goal.warning.text().startswith("No k gives 0.1%")
    user.type_into(dialog.goal.risk, "8")
    user.confirm_columns()
    assert agrees(user, capsys, tmp_path, "--risk", "0.08")


def test_the_method_follows_the_columns_and_the_dialog_fits_a_small_screen(user, opening):
    frame = shop(400).assign(**{"class": [f"class {row % 10}" for row in range(400)]})
    dialog = opening(frame)
    dialog.use.setCurrentIndex(ALL_FEATURES)
    user.settle()
    assert dialog.goal.method.methods.currentText() == "Hold-out"
    dialog.goal.scope.setCurrentIndex(EACH_CLASS)
    user.push(dialog.more)
    user.settle()
    assert dialog.minimumSizeHint().height() <= 720


@pytest.mark.parametrize("frame", [patients(), shop(300), wards().rename(columns={"ward": "id"})])
def test_columns_that_are_confirmed_as_they_are_cost_nothing(user, opening, frame):
    opening(frame)
    user.confirm_columns()
    first = user.workspace.fitting.result.guarantee
    user.choose("Columns")
    user.confirm_columns()
    assert user.workspace.fitting.result.guarantee == first


@pytest.mark.parametrize(
    ("reply", "flags"),
    [
        (0, ["--group", "ward"]),
        (1, ["--exclude", "ward"]),
        (2, ["--features", "ward,u,v", "--view", "learned"]),
    ],
)
def test_a_column_that_may_make_groups_is_asked_about(
    user, opening, capsys, tmp_path, reply, flags
):
    dialog = opening(wards())
    assert (dialog.question.heading.text(), dialog.ok.isEnabled()) == ('What is "ward"?', False)
    user.push(dialog.question.buttons[reply])
    user.confirm_columns()
    first = user.workspace.fitting.result.guarantee
    assert first.bound
    assert agrees(user, capsys, tmp_path, *flags)
    user.choose("Columns")
    user.confirm_columns()
    assert user.workspace.fitting.result.guarantee == first


def test_one_class_is_refused(opening):
    frame = patients()
    dialog = opening(frame.assign(**{"class": frame["class"].where(frame["class"] == "sick")}))
    assert dialog.summary.text().startswith("Only one class is left")
    assert not dialog.ok.isEnabled()


def test_one_column_of_scores_is_certified_and_drawn(user, opening, capsys, tmp_path):
    dialog = opening(scored())
    dialog.use.setCurrentIndex(SCORES)
    dialog.positive.setCurrentIndex(dialog.positive.findData("sick"))
    user.settle()
    assert '"p" for "sick"' in dialog.summary.text()
    user.confirm_columns()
    assert agrees(user, capsys, tmp_path, "--scores", "p", "--positive", "sick")
    assert user.points.feature_names == ("p", SPREAD_AXIS)
    assert not user.window.commands["Standardise Features"].isEnabled()
    user.choose("Columns")
    user.confirm_columns()
    assert (user.document.recipe.method, user.document.recipe.looked_at) == (GIVEN_SCORES, ())
    user.choose("Compare Methods")
    user.choose("Try New Points")
    user.settle()
    assert user.workspace.comparison.result
    assert user.workspace.try_out.outcomes


def test_a_risk_for_each_class(user, opening, capsys, tmp_path):
    dialog = opening(patients())
    dialog.goal.scope.setCurrentIndex(EACH_CLASS)
    user.settle()
    user.type_into(dialog.goal.class_risks.boxes[0], "10")
    user.confirm_columns()
    assert agrees(user, capsys, tmp_path, "--risk", "sick=0.1", "--risk", "well=0.05")
    panel = user.guarantee
    assert re.fullmatch(r"Wrong by class: sick ≤ \d+\.\d%, well ≤ \d\.\d%\.", panel.classes.text())
    assert [entry.text[:6] for entry in panel.law_chart.legend.entries] == ["sick ≤", "well ≤"]

    user.push(panel.options)
    user.type_into(panel.goal.class_risks.boxes[1], "0")
    user.settle()
    assert list(user.workspace.fitting.result.guarantee.by_class) == ["sick"]
    user.window.k_controls.slider.setValue(3000)
    assert not user.document.recipe.class_risks
    assert not panel.goal.each_class.isChecked()


def test_every_view_copes_with_class_risks_and_no_support(user, opening):
    frame = patients()
    frame["u"] += 50 * (frame["class"] == "sick")
    opening(frame).goal.scope.setCurrentIndex(EACH_CLASS)
    user.confirm_columns()
    assert user.fit.k == 0
    user.workspace.monte_carlo.start(TrialOptions(trials=2))
    user.settle()
    assert "one k for all" in user.monte_carlo.badge.text().lower()
    for command in ("Online (TCM)", "Compare Methods", "Try New Points"):
        user.choose(command)
        user.settle()
    assert user.workspace.comparison.result
    user.push(user.guarantee.by_class)
    for subject in PLOTS:
        assert completed(renderer_of(user).file(FigureOptions(subject, "svg", 900, 600)))
    assert "a risk for each class" in completed(page_html(user.workspace.store.snapshot()))


def test_a_withheld_guarantee_shows_its_reason_and_no_promise(user, opening):
    assert "the rows drift" in opening(drifting()).goal.warning.text()
    user.confirm_columns()
    panel = user.guarantee
    assert (panel.headline.text(), panel.classes.text()) == ("No guarantee", "")
    assert not PROMISE.search(panel.bar.accessibleDescription())
    assert "bound" not in [entry.text for entry in panel.tradeoff_chart.legend.entries]
    user.choose("Compare Methods")
    user.settle()
    assert "the rows drift" in panel.comparison_chart.chart.marks[0].text
    user.push(panel.by_class)
    assert panel.certificate.overall.text() == "There is no guarantee: the rows drift."
    for subject in (each for each in PLOTS if each not in TCM_CHARTS and each.name != "classes"):
        text = text_in(completed(renderer_of(user).file(FigureOptions(subject, "svg", 900, 600))))
        assert "drift" in text
        assert not PROMISE.search(text), subject
    page = completed(page_html(user.workspace.store.snapshot()))
    # That sentence is about false alarms, and not about the classifier.
    assert not PROMISE.search(page.replace(ABOUT_MARTINGALE, ""))
    assert "When finished" not in page

    user.workspace.monte_carlo.start(TrialOptions(trials=2))
    user.settle()
    assert "No guarantee" in user.monte_carlo.badge.text()
    user.document.prepare("Shuffle", shuffle_seed=0)
    assert user.guarantee.headline.text().startswith("At most")


@pytest.mark.parametrize("output", [["f.svg"], ["f.html"], ["f.gif", "--animation", "sweep"]])
def test_render_exits_with_3_without_a_guarantee(qapp, tmp_path, capsys, output):
    table, (name, *flags) = written(drifting(300), tmp_path / "table.csv"), output
    size = [] if name == "f.html" else ["--size", "480x320"]
    assert main(["render", str(table), "-o", str(tmp_path / name), *flags, *size]) == NO_GUARANTEE
    assert (tmp_path / name).stat().st_size
    assert "The rows drift" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["Classify a File", "Try a Labelled Table"])
@pytest.mark.parametrize("labels", [{"sick": "well", "well": "sick"}, {"sick": "dead"}, {}])
def test_a_new_table_is_judged_as_predict_does(user, opening, tmp_path, capsys, command, labels):
    opening(patients())
    user.confirm_columns()
    new = written(patients(seed=9).replace(labels), tmp_path / "new.csv")
    summary = user.classify(new, command).summary
    code = main(["predict", str(tmp_path / "table.csv"), str(new)])
    is_red = Theme.of(summary).error.lower() in summary.toHtml()
    assert (code == NO_GUARANTEE) == is_red == bool(labels)
    said = " ".join(capsys.readouterr().err.split())
    paragraphs = summary.toPlainText().splitlines()
    assert [text for text in paragraphs if text not in said] == []
    assert (paragraphs[0] == "There is no guarantee for these answers.") == bool(labels)


@pytest.mark.parametrize(
    "text", ["u\tv\tclass\n1,234\t2\ta\n3,456\t4\tb\n", "u,v,class\n1,2,NA\n3,4,a\n5,6,b\n"]
)
def test_advice_names_no_flag(user, text):
    user.workspace.loader.paste(text)
    dialog = user.dialog(ColumnsDialog)
    user.settle()
    assert "in the Columns dialog" in dialog.summary.text()
    assert "--" not in dialog.summary.text()


@pytest.mark.skipif(not (shutil.which("pdftotext") and shutil.which("sh")), reason="needs both")
@pytest.mark.parametrize("layout", [[], ["-layout"]])
def test_a_report_lists_every_feature_and_its_command_can_be_pasted(qapp, tmp_path, layout):
    names = [f"the fish's gene-{number}" for number in range(200)]
    X = np.random.default_rng(0).normal(size=(200, 201)).round(3)
    frame = pd.DataFrame(X, columns=[*names, "spare"]).assign(kind=np.where(X[:, 0] > 0, "a", "b"))
    table, report = written(frame, tmp_path / "my genes.csv"), tmp_path / "report.pdf"
    fit = "fit", str(table), "--features", ",".join(names), "--report", str(report)
    assert main([*fit, "-o", str(tmp_path / "first.json")]) == 0
    text = subprocess.check_output(["pdftotext", *layout, report, "-"], text=True)
    listed = re.sub(r"[\s-]", "", text.partition("Reproduce")[0])
    assert [name for name in names if re.sub(r"[\s-]", "", f'"{name}"') not in listed] == []

    command = re.search(r"^gemviz fit(.*\\\n)*.*", text, re.MULTILINE)[0]
    script = f'gemviz() {{ "{sys.executable}" -m gemviz "$@"; }}\n{command} -o again.json'
    subprocess.run(["sh", "-c", script], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "again.json").read_text() == (tmp_path / "first.json").read_text()


def test_contours_survive_a_change_in_the_number_of_classes(user):
    user.workspace.loader.choose_method(HoldOut())
    user.settle()
    contours = user.canvas.contours
    for mechanism in ("flower", "moons"):
        # The last scorer's samples still stand in, since no event has been handled.
        generate(user.workspace, mechanism, 200, k=5)
        image = QImage(50, 50, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            contours.paint(painter)
        user.settle()


def test_a_word_longer_than_a_line_is_continued():
    lines = continued_lines(f"gemviz fit {'x' * 30}", lambda line: len(line) <= 20)
    assert max(map(len, lines)) <= 20
    assert "\n".join(lines).replace("\\\n", "") == f"gemviz fit {'x' * 30}"
