"""Files that are mostly digits, with a few letters to tell their encoding by."""

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1252", "Crème;Niño;Qualità;class"),
        ("cp1252", "âge;durée;poids;espèce"),
        ("cp1252", "año;tamaño;peso;clase"),
        ("cp1250", "długość;szerokość;waga;klasa"),
        ("cp1251", "длина;ширина;вес;класс"),
        *((name, "Crème;Niño;猫;class") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("utf-16-le", "Crème;Niño;Qualità;class"),
        ("utf-16-be", "length;width;weight;class"),
    ],
)
def test_digits_do_not_drown_the_letters_of_the_header(table_of, encoding, header):
    numbers = np.random.default_rng(0).normal(50, 9, (80, 3))
    rows = [f"{a:.2f};{b:.2f};{c:.2f};{'good' if a > 50 else 'bad'}" for a, b, c in numbers]
    text = "\n".join([header, *rows, ""]).replace(".", ",")
    assert table_of(text.encode(encoding)).names == tuple(header.split(";"))
