import numpy as np
import pytest

from gemviz.model.data.population import Population
from gemviz.model.validation.mechanisms import GAUSSIAN_CENTRE, MECHANISMS


@pytest.mark.parametrize("name", MECHANISMS)
def test_noise_changes_its_share_of_the_same_sample_to_each_other_label_alike(name):
    mechanism = MECHANISMS[name]
    X, clean = Population(mechanism).draw(20_000, np.random.default_rng(0))
    same_X, noisy = Population(mechanism, 0.2).draw(20_000, np.random.default_rng(0))
    count = mechanism.class_count
    assert np.array_equal(X, same_X)
    assert np.bincount(clean).min() > 0.4 * len(X) / count
    certain = mechanism.chances(X).max(axis=0).round(2) == 1
    shifts = np.bincount((noisy - clean)[certain] % count) / certain.sum()
    assert shifts[0] == pytest.approx(0.8, abs=0.025)
    assert shifts[1:] == pytest.approx(0.2 / (count - 1), abs=0.025)


@pytest.mark.parametrize("name", ["moons", "gaussians", "spirals", "trio", "flower"])
def test_the_chances_are_the_posterior_of_the_component(name):
    """The first uniform number picks the component, which `chances` never sees."""
    uniform = np.random.default_rng(1).random((200_000, 2))
    mechanism = MECHANISMS[name]
    chance = mechanism.chances(mechanism.place(uniform))[1]
    from_second = np.floor(uniform[:, 0] * mechanism.class_count) == 1
    for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)):
        group = (chance >= low) & (chance <= high)
        spread = np.sqrt((chance * (1 - chance))[group].sum())
        assert abs(from_second[group].sum() - chance[group].sum()) <= 4 * spread + 1e-9


def test_gaussian_classes_have_their_centres():
    X, y = Population(MECHANISMS["gaussians"]).draw(50_000, np.random.default_rng(2))
    assert X[y == 1].mean(axis=0) == pytest.approx(GAUSSIAN_CENTRE, abs=0.03)
    assert X[y == 0].std(axis=0) == pytest.approx((1, 1), abs=0.03)


def test_the_square_is_the_upper_right_quarter():
    corners = np.array([(0.2, 0.2), (0.7, 0.2), (0.2, 0.7), (0.7, 0.7)])
    assert MECHANISMS["square"].chances(corners)[1].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("noise", [-0.1, 0.6, float("nan")])
def test_noise_out_of_range_is_refused(noise):
    with pytest.raises(ValueError, match="noise must lie"):
        Population(MECHANISMS["square"], noise)
