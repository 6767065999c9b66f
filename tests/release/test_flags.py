"""Every flag of release 0.1.0, and every choice of one, is still accepted."""

import pytest

from tests.release.commands import output_of, run

TABLE = ["--x a", "--y b", "--features a,b", "--features all", "--label c", "--positive p"]
TABLE += ["--positive p --negative q"]
LADDERS = [f"--ladder {name}" for name in ("ellipsoids", "axis-aligned", "spheres", "balls")]
STANDARDISE = ["--standardise", "--standardize"]
FIT = [*TABLE, *LADDERS, *STANDARDISE, "--confidence 0.9", "--shuffle", "--shuffle --seed 1"]
PLOTS = "canvas", "law", "tradeoff", "counts", "martingale", "rates", "p-values"
MEASURES = "nearest", "universal", "svm-margin", "svm-multiplier"
MODELS = "gaussian", "poisson", "geometric", "uniform"
MECHANISMS = "square", "rings", "moons", "gaussians", "checkerboard", "spirals"
FIGURES = [f"{flag} out.{end}" for flag in ("-o", "--output") for end in ("png", "svg", "pdf")]

# The flags of plan, and those for a mechanism, take no file. The recorded cases have them all.
FLAGS = {
    "fit absent.csv -k 3": [*FIT, "--json"],
    "predict absent.csv new.csv -k 3": [*FIT, "--json", "-o out.csv", "--output out.csv"],
    "inspect absent.csv": [*TABLE, "--json"],
    "render absent.csv -k 3": [*FIGURES, "-o out.gif"],
    "render absent.csv -k 3 -o out.png": [
        *FIT,
        *(f"--plot {name}" for name in PLOTS),
        *("--size 800x600", "--dark"),
    ],
    "render absent.csv -k 3 -o out.gif": ["--animation construction", "--animation sweep"],
    "validate absent.csv -k 3": [
        *TABLE,
        *LADDERS,
        *("-n 50", "--trials 5", "--seed 1", "--confidence 0.9", "--shifted", "--json"),
        *("--source smoothed", "--source splits"),
    ],
    "crossval absent.csv -k 3 5": [
        *TABLE,
        *LADDERS,
        *STANDARDISE,
        *FIGURES,
        *("-k 7", "--seed 1", "--compare", "--json"),
    ],
    "tcm absent.csv": [
        *TABLE,
        *(f"--measure {name}" for name in MEASURES),
        *(f"--model {name}" for name in MODELS),
        *("--significance 0.1", "--shuffle", "--seed 1", "--deterministic", "--json"),
    ],
    "tcm absent.csv --model gaussian": [*FIGURES, "--column a"],
}


@pytest.mark.parametrize("line", FLAGS)
def test_flags_are_accepted(line, tmp_path, monkeypatch):
    """With flags that it accepts, a command gets as far as complaining of the absent file."""
    monkeypatch.chdir(tmp_path)
    tried = [*FLAGS[line], f"{FLAGS[line][0]} --no-such-flag"]
    refused = [flags for flags in tried if "absent.csv" not in run(f"{line} {flags}")[2]]
    assert refused == tried[-1:]


def test_every_mechanism_is_still_offered():
    _, _, err = run("validate --mechanism absent -k 3")
    assert [name for name in MECHANISMS if name not in err] == []


@pytest.mark.parametrize(
    "command", ["", "fit", "predict", "inspect", "render", "plan", "validate", "crossval", "tcm"]
)
def test_help(command):
    assert output_of(f"{command} -h") == output_of(f"{command} --help") != ""


def test_version():
    assert output_of("--version").startswith("gemviz ")
