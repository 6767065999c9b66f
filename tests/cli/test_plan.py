import pytest
from scipy import stats

from gemviz.cli.main import main


@pytest.fixture
def plan(capsys):
    return lambda words: (main(["plan", *words.split()]), *capsys.readouterr())


def test_the_papers_example(plan):
    # Its Table 1 truncates the tail for k = 25 to 2.4e-5.
    status, out, _ = plan("-n 1000 --risk 0.05 --confidence 0.999975")
    assert status == 0
    assert out.startswith("Largest k: 25\nBy the Chernoff rule: 14\n")
    assert f"{stats.beta(25, 975).sf(0.05):.3g}" in out


def test_a_mean_error_chooses_by_k_over_n(plan):
    assert plan("-n 1019 --mean-error 0.05")[1].startswith("Largest k: 50\n")


def test_the_two_bounds_stand_side_by_side(plan):
    # (35·ln(1000e/35) + ln(1000/0.01)) / 965 = 0.16979, and Beta(35, 965)'s 99% point is 0.04991.
    assert plan("-n 1000 --risk 0.05 --confidence 0.99")[1].endswith(
        "GEM with k = 35: 5.0%\nLittlestone-Warmuth, for an SVM with 35 support vectors: 17.0%\n"
    )
    assert plan("-n 20 --mean-error 0.4")[1].endswith("which says nothing\n")


def test_a_goal_out_of_reach_names_the_points_needed(plan):
    status, out, err = plan("-n 59 --risk 0.05")
    assert (status, out) == (1, "")
    assert "needs N = 60" in err
    assert plan("-n 60 --risk 0.05")[1].startswith("Largest k: 1\nBy the Chernoff rule: none\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-n 100", "--risk --mean-error is required"),
        ("-n 100 --risk 5", "as 0.05 does"),
        ("-n 1 --risk 0.1", "n must be a whole number from 2"),
        ("-n 100 --risk 1e-300", "needs more than"),
        ("-n 100 --mean-error 0.1 --confidence 0.9", "goes with --risk"),
    ],
)
def test_wrong_arguments_are_explained(plan, words, message):
    status, _, err = plan(words)
    assert status == 2
    assert message in err
