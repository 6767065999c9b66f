"""Ordinary tables come out right with no options, and the same by every way in."""

import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gemviz
from gemviz.cli.main import main
from gemviz.files.tables.labels import guessed_dataset
from gemviz.files.tables.reader import read_table
from gemviz.model import ErrorLaw, GEMClassifier, HoldOutClassifier

SAMPLES = Path(__file__).parents[1] / "sample_data"


def command(*words, status=0):
    """Return a command's output, as a dictionary if it is JSON, and its notes."""
    with redirect_stdout(out := StringIO()), redirect_stderr(err := StringIO()):
        assert main(list(map(str, words))) == status, err.getvalue()
    is_json = "--json" in words and status == 0
    return json.loads(out.getvalue()) if is_json else out.getvalue(), err.getvalue()


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def csv(tmp_path):
    def save(columns, name="table.csv", **how):
        pd.DataFrame(columns).to_csv(path := tmp_path / name, index=False, **how)
        return path

    return save


def share_right(train, new, *flags):
    return command("predict", train, new, *flags, "--json")[0]["score"]["right"]


def halves(csv, columns):
    frame = pd.DataFrame(columns)
    middle = len(frame) // 2
    return csv(frame[:middle], "train.csv"), csv(frame[middle:], "new.csv")


def test_iris_gets_all_features_all_classes_and_a_shuffle():
    fit, _ = command("fit", SAMPLES / "iris.csv", "--json")
    assert (fit["method"], len(fit["features"]), len(fit["classes"])) == ("hold-out", 4, 3)
    assert fit["guarantee"]["bound"] <= 0.05 < ErrorLaw(fit["n"], fit["k"] + 1).bound(0.95)
    assert fit["shuffle"]["lines"] != sorted(fit["shuffle"]["lines"])
    assert "order_not_random" not in [caveat["name"] for caveat in fit["caveats"]]


def test_mending_the_order_sets_the_same_rows_aside(csv):
    iris = pd.read_csv(SAMPLES / "iris.csv")
    mixed = iris.sample(frac=1, random_state=0)
    fits = [command("fit", csv(frame), "--seed", 4, "--json")[0] for frame in (iris, mixed)]
    assert ["shuffle" in fit for fit in fits] == [True, False]
    assert len({frozenset(fit["set_aside"]["fitted_lines"][1:]) for fit in fits}) == 1


@pytest.mark.parametrize(
    ("flags", "method", "sets_aside"),
    [
        ("--x a --y b", "gem", False),
        ("--x a --y b --standardise", "gem", True),
        ("--x a --y gappy", "gem", True),
        ("--x a --y gappy --set-aside 0", "gem", False),
        ("--features a,colour", "hold-out", True),
        ("--features a,member", "hold-out", True),
        ("--features a", "hold-out", True),
        ("--features a,colour --ladder balls", "gem", True),
        ("--view learned", "gem", True),
        ("--x a --y b --learner trees", "hold-out", True),
    ],
)
def test_the_method_and_the_rows_set_aside_follow_from_the_columns(
    csv, rng, flags, method, sets_aside
):
    a, b, c = rng.normal(size=(3, 200))
    words = {"colour": rng.choice(["red", "blue"], 200), "member": rng.choice(["yes", "no"], 200)}
    path = csv({"a": a, "b": b, "gappy": np.where(c > 2, np.nan, c), **words, "class": a > b})
    fit, _ = command("fit", path, *flags.split(), "--json")
    assert (fit["method"], "set_aside" in fit) == (method, sets_aside)
    assert "standardised" not in [caveat["name"] for caveat in fit["caveats"]]


def test_a_table_too_small_for_the_default_says_how_many_rows_it_needs(csv, rng):
    def table(rows):
        X = rng.normal(size=(rows, 3))
        return csv({"a": X[:, 0], "b": X[:, 1], "c": X[:, 2], "class": X[:, 0] > 0})

    fit, _ = command("fit", table(40), "--json")
    assert (fit["k"], fit["guarantee"]["bound"]) == (1, ErrorLaw(fit["n"], 1).bound(0.95))
    assert "that takes 88 rows" in fit["caveats"][0]["text"]
    command("fit", table(87), "--risk", 0.05, status=1)
    assert command("fit", table(88), "--risk", 0.05, "--json")[0]["guarantee"]["bound"] <= 0.05


def test_a_table_of_words_alone(csv, rng):
    party = rng.integers(2, size=600)
    votes = np.where((rng.random((8, 600)) < 0.1) ^ (party == 1), "y", "n")
    votes[rng.random(votes.shape) < 0.05] = "?"
    columns = {f"bill {i}": column for i, column in enumerate(votes)}
    train, new = halves(csv, {**columns, "party": np.where(party, "blue", "green")})
    assert share_right(train, new, "--label", "party") > 0.9


def test_a_word_among_a_few_numbers_is_a_category(csv, rng):
    seats = rng.choice(["2", "4", "more"], 600)
    price = rng.normal(size=600)
    train, new = halves(csv, {"seats": seats, "price": price, "class": seats == "more"})
    facts, notes = command("inspect", train, "--json")
    assert (facts["rows"], facts["types"]["seats"], "feature" in notes) == (300, "category", False)
    assert share_right(train, new) == 1


def test_a_limit_counts_as_its_number(csv, rng):
    level = rng.integers(5, 90, 600)
    cells = np.select([level > 60, level < 10], [">60", "<10"], level.astype(str))
    table = csv({"level": cells, "pulse": rng.normal(size=600), "class": level > 55})
    assert guessed_dataset(read_table(table)).X[:, 0].tolist() == level.clip(10, 60).tolist()


def test_many_categories_are_kept_and_the_rare_share_a_code(csv, rng):
    town = np.where(
        rng.random(4000) < 0.05, rng.integers(80, 10**6, 4000), rng.integers(80, size=4000)
    )
    columns = {"town": [f"t{n}" for n in town], "size": rng.normal(size=4000)}
    train, new = halves(csv, {**columns, "class": (town % 2 == 0) & (town < 80)})
    # Each town has one label, so it could name a group.
    named = "--features", "town,size"
    assert share_right(train, new, *named) > 0.9
    assert 75 <= len(command("fit", train, *named, "--json")[0]["coordinates"]) <= 81


@pytest.mark.parametrize("rows", [240, 3000])
def test_classes_are_spelled_as_in_the_file(csv, rng, rows):
    labels = rng.choice(["007", "1.1", "1.10", "7"], rows)
    path = csv({"u": rng.normal(size=rows), "v": rng.normal(size=rows), "label": labels})
    counts = dict(zip(*np.unique(labels, return_counts=True), strict=True))
    assert command("inspect", path, "--json")[0]["classes"] == counts


@pytest.mark.parametrize(
    "order", ["alive age fare port", "age alive fare port", "port age fare alive"]
)
def test_two_likely_labels_stop_the_command(csv, rng, order):
    columns = {"alive": rng.integers(2, size=99), "port": rng.choice(list("CQS"), 99)}
    columns |= {"age": rng.normal(size=99), "fare": rng.normal(size=99)}
    path = csv({name: columns[name] for name in order.split()})
    _, message = command("fit", path, status=2)
    assert all(words in message for words in ('"alive"', '"port"', "--label"))
    assert {*command("inspect", path, "--json")[0]["label_candidates"]} == {"alive", "port"}
    with pytest.raises(ValueError, match="could be the label"):
        gemviz.certify(pd.read_csv(path))
    assert command("fit", path, "--label", "alive", "--json")[0]["classes"] == ["0", "1"]


def test_na_among_words_is_a_gap_with_a_note_unless_the_user_objects(csv, rng):
    region = rng.choice(["NA", "EU", "AS"], 300)
    path = csv({"region": region, "size": rng.normal(size=300), "class": region == "NA"})
    assert 'Took "NA" in "region" for a missing value' in command("fit", path)[1]
    assert "region = NA" in command("fit", path, "--missing", "?", "--json")[0]["coordinates"]


def test_dates_text_and_ids_are_named_and_left_out(csv, rng):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(9, size=200), "D")
    a, b = rng.normal(size=(2, 200))
    mail = [f"c{n}@example.com" for n in range(200)]
    frame = pd.DataFrame({"id": range(200), "day": days, "mail": mail, "a": a, "b": b})
    frame["remark"] = [f"called {n} times" for n in range(200)]
    fit, notes = command("fit", csv(frame.assign(label=a > b)), "--json")
    assert fit["features"] == ["a", "b"]
    assert 'Left out "id", "mail": row numbers or ids.' in notes
    assert 'Left out "day": dates or times.' in notes
    assert 'Left out "remark": text that hardly repeats.' in notes
    assert gemviz.certify(frame.assign(label=a > b)).to_dict()["support"] == fit["support"]
    estimator = GEMClassifier(risk=0.05).fit(frame, a > b)
    assert (estimator.columns_.tolist(), list(estimator.gem_.support)) == ([3, 4], fit["support"])


def test_a_pandas_category_of_integers_is_a_category(rng):
    code = rng.integers(6, size=600)
    frame = pd.DataFrame({"code": code, "size": rng.normal(size=600), "class": code % 2})
    result = gemviz.certify(frame.astype({"code": "category"}))
    assert "code = 3" in result.to_dict()["coordinates"]
    assert result.predict(frame).tolist() == (code % 2).tolist()


def test_a_model_remembers_that_a_point_marks_thousands(csv, rng, tmp_path):
    def table(name, income):
        cells = [f"{value:,}".replace(",", ".") for value in income]
        years = rng.integers(40, size=len(income))
        return csv({"income": cells, "years": years, "class": income > 500_000}, name, sep=";")

    command(
        "fit", table("train.csv", rng.integers(10**4, 2 * 10**6, 400)), "-o", tmp_path / "m.json"
    )
    new = table("new.csv", income := rng.integers(10**4, 10**6, 100))
    answers, _ = command("predict", tmp_path / "m.json", new, "--json")
    assert answers["score"]["right"] > 0.9
    assert (
        command("predict", tmp_path / "m.json", new)[0].split("\n")[1].startswith(f"{income[0]},")
    )


@pytest.mark.parametrize(
    ("old", "new"), [("False True", "0 1"), ("0 1", "no YES"), ("n y", "FALSE TRUE")]
)
def test_true_and_false_are_the_same_in_any_spelling(csv, rng, old, new):
    member, spend, age = rng.integers(2, size=300), *rng.normal(size=(2, 300))
    train, later = (
        csv(
            {
                "member": np.array(words.split())[member],
                "spend": spend,
                "age": age,
                "class": member,
            },
            f"{words}.csv",
        )
        for words in (old, new)
    )
    # Unless it is named, "member" is left out as a copy of the label.
    assert share_right(train, later, "--features", "member,spend,age") == 1


@pytest.mark.parametrize(("flags", "unseen"), [((), False), (("--keep-case",), True)])
def test_a_model_remembers_whether_letter_case_counts(csv, rng, tmp_path, flags, unseen):
    gene = rng.choice(["BB", "Bb", "cc"], 300)
    train = csv({"gene": gene, "size": rng.normal(size=300), "class": gene == "cc"})
    command("fit", train, *flags, "-o", model := tmp_path / "m.json")
    _, notes = command("predict", model, csv({"gene": ["CC", "cc"], "size": 0.5}, "new.csv"))
    assert ("category" in notes) == unseen


@pytest.mark.parametrize(
    "labels", [[0, 1], [-1.5, 2.0], [False, True], ["a", "b"], ["007", "7"]], ids=str
)
def test_answers_have_the_type_of_the_labels(csv, rng, tmp_path, labels):
    X = pd.DataFrame(rng.normal(size=(300, 3)), columns=list("abc"))
    frame = X.assign(label=np.array(labels)[(X.a > 0).astype(int)])
    for table in (frame, csv(frame)):
        gemviz.certify(table).save(tmp_path / "m.json")
        answers = gemviz.load_model(tmp_path / "m.json").predict([[-3, 0, 0], [3, 0, 0]]).tolist()
        assert [(each, type(each)) for each in answers] == [(each, type(each)) for each in labels]


@pytest.mark.slow
def test_the_result_shows_itself_and_writes_a_report(rng, tmp_path):
    X = pd.DataFrame(rng.normal(size=(200, 2)), columns=["<i>a", "b"])
    result = gemviz.certify(X.assign(label=np.where(X.b > 0, "<b>", "$x$")), standardise=True)
    html = result._repr_html_()
    assert repr(result).split("\n")[0] in html
    assert ("&lt;i&gt;a" in html, "<i>" in html) == (True, False)
    result.report(tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_certify_never_writes_over_its_table(csv, rng):
    path = csv({"a": rng.normal(size=99), "b": rng.normal(size=99), "label": rng.random(99) > 0.5})
    before = path.read_bytes()
    with pytest.raises(ValueError, match="must not be the table"):
        gemviz.certify(path).save(path)
    assert path.read_bytes() == before


# One random table, in every format and spelling.

# In the order in which gemviz sorts them.
CODES = ["1.0", "02", "A7", "None", "x y"]


def random_table(rng, rows):
    size, count = rng.normal(5000, 3000, rows).round(2), rng.integers(50, size=rows)
    code, member = rng.choice(CODES, rows), rng.random(rows) < 0.5
    score = (size - 5000) / 3000 + member + (code == "02") + rng.normal(0, 0.3, rows)
    frame = pd.DataFrame({"size": size, "count": count, "code": code, "member": member})
    frame["label"] = np.array(["1.1", "1.10", "big"])[np.digitize(score, [0.2, 1.2])]
    for name in ("size", "code"):
        frame.loc[rng.random(rows) < 0.05, name] = None
    return frame


def as_text(frame, number=repr, gap="", truth=("False", "True")):
    cells = frame.assign(
        size=frame["size"].map(number, na_action="ignore"),
        member=np.array(truth)[frame.member.astype(int)],
    )
    return cells.astype(object).fillna(gap).astype(str)


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


def write_arff(frame, path):
    def nominal(values):
        return "{" + ",".join(f"'{value}'" for value in values) + "}"

    types = ["real", "integer", nominal(CODES), "{False,True}", nominal(sorted({*frame.label}))]
    head = [f"@attribute {name} {kind}" for name, kind in zip(frame, types, strict=True)]
    rows = as_text(frame, gap="?").to_csv(header=False, index=False).replace("x y", "'x y'")
    path.write_text("\n".join(["@relation r", *head, "@data", rows]))


def write_npz(frame, path):
    words = {name: frame[name].fillna("").to_numpy(str) for name in ("code", "label")}
    with path.open("wb") as file:
        np.savez(file, **{name: words.get(name, frame[name].to_numpy()) for name in frame})


def write_xlsx(frame, path):
    with path.open("wb") as file:
        frame.to_excel(file, index=False, engine="openpyxl")


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "german": lambda frame, path: as_text(frame, german, "NA", ("FALSCH", "WAHR")).to_csv(
        path, index=False, sep=";", encoding="utf-16"
    ),
    "tabs": lambda frame, path: as_text(frame, "{:,.2f}".format, "?", ("no", "yes")).to_csv(
        path, index=False, sep="\t"
    ),
    "digits": lambda frame, path: as_text(frame, truth=("0", "1")).to_csv(path, index=False),
    "xlsx": write_xlsx,
    "arff": write_arff,
    "npz": write_npz,
    "parquet": lambda frame, path: frame.to_parquet(path),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


def essence(fit):
    return {key: fit[key] for key in ("n", "k", "features", "classes", "support", "certificate")}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_every_format_and_spelling_gives_the_same_dataset_fit_and_answers(tmp_path, seed):
    rng = np.random.default_rng(seed)
    train, new = random_table(rng, int(rng.integers(200, 1500))), random_table(rng, 60)
    result = gemviz.certify(train)
    expected = result.predict(new).tolist()
    assert len({*expected}) > 2
    codes = train.code.map({code: place for place, code in enumerate(CODES)})
    values = train.assign(code=codes).drop(columns="label").to_numpy(float)

    estimator = HoldOutClassifier(risk=0.05).fit(train.drop(columns="label"), train.label)
    assert estimator.predict(new.drop(columns="label")).tolist() == expected
    table, later, model = tmp_path / "table", tmp_path / "later", tmp_path / "model.json"
    for name, write in WRITERS.items():
        write(train, table)
        write(new, later)
        dataset = guessed_dataset(read_table(table))
        np.testing.assert_array_equal(dataset.X, values, err_msg=name)
        assert dataset.features[2].categories == tuple(CODES), name
        assert np.array(dataset.class_names)[dataset.y].tolist() == train.label.tolist(), name
        fit, _ = command("fit", table, "-o", model, "--json")
        assert essence(fit) == essence(result.to_dict()), name
        assert command("predict", model, later, "--json")[0]["predictions"] == expected, name
        assert command("predict", table, later, "--json")[0]["predictions"] == expected, name
        for rows in (new, as_text(new, gap="?", truth=("0", "1"))):
            assert gemviz.load_model(model).predict(rows).tolist() == expected, name
