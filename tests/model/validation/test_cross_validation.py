from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.svm import SVC

from gemviz.model import UNKNOWN, SolverError, fit_gem
from gemviz.model.methods.gem.chain import GemChain
from gemviz.model.methods.gem.method import Gem
from gemviz.model.validation import crossval
from gemviz.model.validation.crossval import without_unknowns
from gemviz.model.validation.folds import FoldPlan
from tests.paper.campi import NEEDS_DATA, TABLES
from tests.reference_gem import reference_gem
from tests.running import cross_validate


def noisy(rows, dimension, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, dimension))
    return X, (X[:, 0] + 0.5 * rng.normal(size=rows) > 0).astype(int)


def folds_of(protocol):
    return [protocol.fold(index) for index in range(10)]


def counts(protocol, answer):
    """Count errors, unknown and correct, with `answer(fold)` giving the answers."""
    folds = folds_of(protocol)
    answers = np.concatenate([answer(fold) for fold in folds])
    truth = np.concatenate([fold.test_y for fold in folds])
    return (answers == 1 - truth).sum(), (answers == UNKNOWN).sum(), (answers == truth).sum()


def fresh_counts(protocol, k, **options):
    return counts(protocol, lambda f: fit_gem(f.X, f.y, k, **options).predict(f.test_X))


def counts_of(score):
    return score.errors, score.unknown, score.correct


def squared_distances(a, b):
    return ((a[:, None] - b) ** 2).sum(axis=2)


def test_each_fold_tests_a_tenth_of_its_own_and_trains_on_all_the_rest():
    rows = np.arange(57)
    folds = folds_of(FoldPlan(rows[:, None], rows % 2, (1,)))
    for fold in folds:
        assert len(fold.test_y) == 5
        assert sorted([*fold.X[:, 0], *fold.test_X[:, 0]]) == rows.tolist()
        assert (fold.X[:, 0] % 2 == fold.y).all()
        assert (fold.test_X[:, 0] % 2 == fold.test_y).all()
    tested = [row for fold in folds for row in fold.test_X[:, 0]]
    assert len(set(tested)) == 50
    assert tested != sorted(tested)
    assert len({fold.X[0, 0] for fold in folds}) == 10


def test_standardising_looks_only_at_the_training_rows():
    X, y = noisy(40, 3)
    plain, scaled = (FoldPlan(X * [1, 50, 900], y, (1,), standardise=s).fold(3) for s in (0, 1))
    assert scaled.X.std(axis=0) == pytest.approx(1)
    assert scaled.test_X == pytest.approx(plain.test_X / plain.X.std(axis=0))


def test_scores_equal_those_of_the_cvxpy_reference():
    def answer(fold, k):
        answers = np.full(len(fold.test_y), UNKNOWN)
        for region in reversed(reference_gem(fold.X, fold.y, k).regions):
            Z = fold.test_X - fold.X[region.base]
            answers[((Z @ region.A) * Z).sum(axis=1) + Z @ region.b < 1] = fold.y[region.base]
        return answers

    protocol = FoldPlan(*noisy(64, 3), ks=(11, 3, 11))
    scores = cross_validate(protocol).scores
    assert [score.k for score in scores] == [3, 11]
    for score in scores:
        errors, unknown, correct = counts(protocol, lambda fold, k=score.k: answer(fold, k))
        assert counts_of(score) == (errors, unknown, correct)
        assert score.expected_rate == score.k / 58
        assert score.error_rate == errors / 60
        assert score.wrong_among_answers == errors / (errors + correct)


def test_the_ladder_reaches_the_fits():
    protocol = FoldPlan(*noisy(80, 2), (9,), method=Gem("balls"))
    (score,) = cross_validate(protocol).scores
    assert counts_of(score) == fresh_counts(protocol, 9, ladder="balls")
    assert counts_of(score) != fresh_counts(protocol, 9)


def test_the_seed_alone_fixes_the_numbers():
    X, y = noisy(90, 2)
    shares = []
    with ThreadPoolExecutor(3) as pool:
        pooled = cross_validate(FoldPlan(X, y, (2, 6, 15), seed=4), pool, shares.append)
    assert pooled.scores == cross_validate(FoldPlan(X, y, (2, 6, 15), seed=4)).scores
    assert pooled.scores != cross_validate(FoldPlan(X, y, (2, 6, 15), seed=5)).scores
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_failure_in_one_fold_is_reported_and_its_k_is_not_scored(monkeypatch):
    protocol = FoldPlan(*noisy(60, 2), (1, 2, 3))
    sound, fit = cross_validate(protocol).scores, GemChain.fit

    def failing(chain, k):
        result = fit(chain, k)
        if k == 2 and (result.regions[0].origin == protocol.fold(6).X[0]).all():
            raise SolverError("stuck")
        return result

    monkeypatch.setattr(GemChain, "fit", failing)
    result = cross_validate(protocol)
    assert result.scores == (sound[0], sound[2])
    assert result.failures == ((2, 7, "stuck"),)


def test_a_failure_leaves_gem_out_of_the_comparison(monkeypatch):
    def failing(chain, k):
        raise SolverError("stuck")

    monkeypatch.setattr(GemChain, "fit", failing)
    entrant = without_unknowns(FoldPlan(*noisy(30, 2), (1,)))
    assert entrant.errors is None
    assert "stuck" in entrant.detail


@pytest.fixture(scope="module", autouse=True)
def _short_scan():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crossval, "GAMMAS", crossval.GAMMAS[::4])
        patch.setattr(crossval, "SOFT_COSTS", crossval.SOFT_COSTS[1::2])
        yield


@pytest.fixture(scope="module")
def compared():
    return cross_validate(FoldPlan(*noisy(67, 2), (1,), compare=True))


@pytest.mark.slow
def test_gem_is_compared_at_the_first_k_without_unknowns(compared):
    protocol, gem = compared.protocol, compared.comparison[0]
    k = next(k for k in range(1, protocol.n) if not fresh_counts(protocol, k)[1])
    assert gem == ("GEM", fresh_counts(protocol, k)[0], f"k = {k}")
    assert compared.scaled_errors(gem) == pytest.approx(gem.errors * 67 / 60)


def test_the_nearest_neighbour_equals_brute_force(compared):
    errors, _, _ = counts(
        compared.protocol, lambda f: f.y[squared_distances(f.test_X, f.X).argmin(axis=1)]
    )
    assert compared.comparison[1].errors == errors


def test_the_soft_margin_is_the_best_of_scikit_learns_own_gaussian_svms(compared):
    def errors(gamma, cost):
        def answer(fold):
            distances = squared_distances(fold.X, fold.X)
            svm = SVC(C=cost, gamma=gamma / np.median(distances[distances > 0]))
            return svm.fit(fold.X, fold.y).predict(fold.test_X)

        return counts(compared.protocol, answer)[0]

    best = min(errors(gamma, cost) for gamma in crossval.GAMMAS for cost in crossval.SOFT_COSTS)
    assert compared.comparison[3].errors == best


def test_the_rivals_ignore_the_unit_of_length(compared):
    protocol = FoldPlan(compared.protocol.X * 2**40, compared.protocol.y, (1,))
    assert crossval.rival_errors(protocol, 0) == crossval.rival_errors(compared.protocol, 0)


def test_the_hard_margin_has_only_kernels_that_separate_the_training_rows(compared):
    fold = compared.protocol.fold(0)
    distances = squared_distances(fold.X, fold.X)
    fitted = crossval.rival_errors(compared.protocol, 0).svm
    gammas = [setting.gamma for setting in fitted if setting.cost == crossval.HARD_COST]
    assert 0 < len(gammas) < len(crossval.GAMMAS)
    for gamma in gammas:
        svm = SVC(C=crossval.HARD_COST, gamma=gamma / np.median(distances[distances > 0]))
        assert svm.fit(fold.X, fold.y).score(fold.X, fold.y) == 1


def test_contradictory_rows_leave_no_hard_margin_and_no_k_without_unknowns():
    result = cross_validate(FoldPlan(np.ones((20, 2)), np.arange(20) % 2, (1,), compare=True))
    assert [entrant.errors is None for entrant in result.comparison] == [True, False, True, False]
    assert result.scores[0].wrong_among_answers is None


def test_a_fold_may_train_on_one_class():
    X, _ = noisy(10, 2)
    result = cross_validate(FoldPlan(X, np.arange(10) == 0, (1,), compare=True))
    assert result.comparison[3].errors == 1


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (9, {"ks": (1,)}, "at least 10 rows, got 9"),
        (25, {"ks": (23,)}, "from 1 to 22, got 23"),
        (25, {"ks": (0,)}, "from 1 to 22, got 0"),
        (25, {"ks": ()}, "At least one value of k"),
        (25, {"ks": (1,), "seed": -1}, "seed must be"),
        (2001, {"ks": (1,), "compare": True}, "at most 2,000 rows"),
    ],
)
def test_a_bad_protocol_is_refused(rows, options, message):
    with pytest.raises(ValueError, match=message):
        FoldPlan(*noisy(rows, 2), **options)


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.file)
def test_the_folds_test_as_many_rows_as_the_papers(table):
    if (data := table.load()) is None:
        pytest.skip(NEEDS_DATA)
    totals = list(map(sum, zip(table.errors, table.unknown, table.correct, strict=True)))
    if table.number == 9:
        # The paper's first column adds up to six less than its others.
        totals[0] += 6
    assert set(totals) == {sum(len(f.test_y) for f in folds_of(FoldPlan(*data, table.ks)))}
