"""The command lines whose results are recorded, and how to run one.

The release was wrong in these, so they are left out: crossval, validate and tcm on a standardised
document; --shuffle on a document with a chosen start; tcm on a document of one class; and its
refusal of table options, or of a missing -k, for a document.
"""

import io
import json
import re
from contextlib import redirect_stderr, redirect_stdout

from gemviz.cli.main import main
from tests.release.comparing import HERE

FOLDERS = HERE / "tables", HERE / "documents", HERE.parents[1] / "sample_data"

# Each of validate and crossval starts worker processes, which takes seconds.
JSON = """
fit rings.csv -k 18
fit rings.csv -k 12 --ladder axis-aligned
fit moons.csv -k 9 --ladder spheres --confidence 0.99
fit spirals.csv -k 5 --ladder balls
fit square.csv -k 60
fit square.csv -k 1 --ladder ellipsoids
fit square.csv -k 7 --shuffle
fit square.csv -k 7 --shuffle --seed 5 --standardise --x 2 --y X
fit iris.csv -k 8 --x petal_length_cm --y petal_width_cm --positive versicolor
fit iris.csv -k 20 --features all --positive virginica --negative versicolor --shuffle
fit penguins.csv -k 10 --features bill_length_mm,body_mass_g --label sex --standardize
fit gaps.csv -k 6
fit gaps.csv -k 3 --features mass --positive no
fit ties.csv -k 3
fit ties.csv -k 8 --ladder spheres
fit ties.csv -k 2 --ladder balls
fit three.csv -k 14 --features all --positive elm
fit three.csv -k 9 --features u,v,w --ladder axis-aligned --standardise
fit three.csv -k 6 --features all --ladder spheres --negative ash
fit mechanisms.gemviz -k 6
fit generated.gemviz -k 7
fit merged.gemviz -k 5 --shuffle --seed 2 --standardise --features all
fit standardised.gemviz -k 6 --ladder axis-aligned --confidence 0.8
fit edited.gemviz -k 4 --shuffle
fit start_chosen.gemviz -k 5
fit both_caveats.gemviz -k 3
predict moons.csv square.csv -k 12
predict gaps.csv new.csv -k 6
predict gaps.csv gaps.csv -k 4 --ladder balls --shuffle --seed 1 --standardise --confidence 0.9
predict ties.csv ties.csv -k 5
predict three.csv three.csv -k 10 --features all --positive unknown --negative ash
predict iris.csv iris.csv -k 6 --x 3 --y 4 --label species --positive virginica
predict start_chosen.gemviz square.csv -k 5
predict standardised.gemviz trees.csv -k 6
inspect rings.csv
inspect iris.csv --x petal_length_cm --y petal_width_cm
inspect iris.csv --features all --positive setosa --negative virginica
inspect penguins.csv
inspect penguins.csv --features all --label sex
inspect gaps.csv
inspect ties.csv
inspect three.csv --features all
inspect merged.gemviz
inspect standardised.gemviz
inspect edited.gemviz
validate --mechanism square -n 60 -k 4 --trials 8 --confidence 0.8
validate --mechanism moons -k 6 --trials 4 --noise 0.1 --non-uniform --shifted --seed 3
validate iris.csv -k 6 --trials 8 --source splits --x 3 --y 4 --positive virginica --ladder spheres
validate merged.gemviz -k 5 -n 30 --trials 4 --source smoothed
crossval three.csv -k 4 2 --positive elm --negative ash --standardise --compare --ladder balls
crossval merged.gemviz -k 3 7 -k 12 --seed 4
tcm drift.csv
tcm drift.csv --shuffle --seed 3 --significance 0.1
tcm moons.csv --deterministic --measure nearest
tcm square.csv --measure universal --significance 0.2 --seed 1
tcm iris.csv --features all
tcm iris.csv --x 3 --y 4 --positive versicolor --negative virginica --shuffle
tcm penguins.csv --label species --positive Gentoo --shuffle
tcm gaps.csv --measure svm-margin --significance 0.2
tcm gaps.csv --measure svm-multiplier --significance 0.3 --deterministic
tcm ties.csv --significance 0.25
tcm ties.csv --significance 0.25 --deterministic --measure universal
tcm three.csv --features all --significance 0.15
tcm merged.gemviz --significance 0.2
tcm generated.gemviz
tcm edited.gemviz --shuffle --seed 2 --significance 0.3
tcm iris.csv --model gaussian --column sepal_width_cm --shuffle
tcm column.csv --model gaussian --significance 0.1
tcm numbers.csv --model poisson --column calls --significance 0.2
tcm numbers.csv --model poisson --column calls --significance 0.2 --deterministic
tcm numbers.csv --model geometric --column 2 --significance 0.3 --seed 5
tcm numbers.csv --model uniform --column wait --significance 0.2 --shuffle --seed 1
""".strip().splitlines()

CSV = """
predict gaps.csv new.csv -k 6
predict gaps.csv gaps.csv -k 4 --standardise
predict ties.csv ties.csv -k 5
predict three.csv three.csv -k 6 --positive unknown
predict merged.gemviz trees.csv -k 5
""".strip().splitlines()

PLANS = """
plan -n 1000 --risk 0.05 --confidence 0.99
plan -n 200 --risk 0.1
plan -n 70 --risk 0.05
plan -n 1000000 --risk 0.001
plan -n 500 --mean-error 0.03
""".strip().splitlines()

FAILURES = """
fit absent.csv -k 3
fit rings.csv
fit rings.csv -k 0
fit rings.csv -k 400
fit rings.csv -k 3 --x absent
fit rings.csv -k 3 --ladder absent
fit rings.csv -k 3 --confidence 1
fit rings.csv -k 3 --absent
fit iris.csv -k 3 --positive absent
fit iris.csv -k 3 --features all --x 1
fit empty.gemviz -k 1
predict gaps.csv ties.csv -k 3
predict gaps.csv new.csv -k 3 -o answers.xlsx
inspect absent.csv
render rings.csv -k 3 -o figure.txt
plan -n 10 --risk 0.01
plan -n 100
validate -k 3
validate --mechanism absent -k 3
validate --mechanism square -n 10 -k 10
validate rings.csv -k 3 --noise 0.1
crossval square.csv -k 90
tcm rings.csv --significance 0
tcm rings.csv --measure absent
tcm numbers.csv --model poisson --column wait
tcm numbers.csv --model poisson --column calls --measure nearest
""".strip().splitlines()


def run(line, *more):
    """Return the exit code, standard output and standard error. Files are found in `FOLDERS`."""
    files = {path.name: str(path) for folder in FOLDERS for path in folder.iterdir()}
    words = [files.get(word, word) for word in line.split()]
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main([*words, *map(str, more)])
    return status, out.getvalue(), err.getvalue()


def output_of(line, *more):
    status, out, err = run(line, *more)
    assert status == 0, f"{line}: {err}"
    return out


def json_of(line):
    return json.loads(output_of(line, "--json"))


def numbers_of(line):
    """Return the numbers in a command's text, each once, in the order in which they first come."""
    found = re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?", output_of(line))
    return list(dict.fromkeys(float(number.replace(",", "")) for number in found))
