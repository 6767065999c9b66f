import numpy as np
import pytest

from tests.driving import prepared

ROWS = [(n * 7 % 40 + 0.5, n * 11 % 40 + 0.5, n // 2 + 0.5, "abc"[n % 3]) for n in range(40)]
SHUFFLED = [ROWS[row] for row in np.random.default_rng(0).permutation(40)]


def text_of(rows):
    return "id,u,v,w,pet\n" + "".join(
        f"{n},{u},{v},{w},{y}\n" for n, (u, v, w, y) in enumerate(rows)
    )


@pytest.mark.parametrize(("column", "name"), [(0, "u"), (2, "w"), (3, "pet")])
@pytest.mark.parametrize("reverse", [False, True])
def test_the_column_that_sorts_the_rows_is_named(data_of, column, name, reverse):
    rows = sorted(SHUFFLED, key=lambda row: row[column], reverse=reverse)
    assert data_of(text_of(rows)).premises.sorted_by == name


@pytest.mark.parametrize("rows", [SHUFFLED, ROWS[:4], [(1.5, *row[1:]) for row in SHUFFLED]])
def test_ids_few_rows_and_constants_are_no_sign_of_sorting(data_of, rows):
    assert data_of(text_of(rows)).premises.sorted_by == ""


def test_classes_are_renumbered_over_the_kept_rows(table_of):
    data = prepared(table_of("x,y,label\n1,2,c\nNA,2,b\n3,4,a\n5,6,c\n"), set_aside=0)
    assert (
        data.rows.without_empty_classes().class_names,
        data.rows.without_empty_classes().y.tolist(),
    ) == (("a", "c"), [1, 0, 1])
