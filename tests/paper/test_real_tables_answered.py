import pytest

from tests.paper.campi import NEEDS_DATA
from tests.paper.real_tables import LOADERS, RISK, right_and_wrong


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "way", "least"),
    [
        ("Breast cancer", "Hold-out, logistic", 0.93),
        ("Breast cancer", "GEM, learned view", 0.55),
        ("Pima", "Hold-out, logistic", 0.28),
    ],
)
def test_enough_rows_get_the_right_answer(table, way, least):
    right, wrong = right_and_wrong(way, *(LOADERS[table]() or pytest.skip(NEEDS_DATA)))
    assert right >= least
    assert wrong < RISK
