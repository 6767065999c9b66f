"""What is said of a certificate. Its classes are those of `points`, by name."""

from typing import NamedTuple

from gemviz.model.certificate import MUCH_WORSE, Certificate
from gemviz.model.data.dataset import REST, Dataset
from gemviz.model.wording import counted, exact_percent, percent_rounded_down, percent_rounded_up

ABOUT_CERTIFICATE = (
    "These bounds are our certificate, from Campi and Garatti's theory of compression. It allows "
    "for ties. Quote it or the main bound, but not whichever is smaller."
)


class ClassLine(NamedTuple):
    promise: str
    basis: str

    @property
    def text(self) -> str:
        return f"{self.promise} ({self.basis})"


def class_lines(certificate: Certificate, points: Dataset) -> list[ClassLine]:
    lines = []
    for name, title in zip(points.class_names, points.class_titles, strict=True):
        bound, cases = certificate.wrong_by_class[name], _cases(title)
        promise = f"Nothing is promised of {cases}."
        if bound < 1:
            promise = f"At most {limit(certificate, bound)} of {cases} get a wrong label."
        rows, support = certificate.rows_by_class[name], certificate.support_by_class[name]
        basis = f"{counted(rows, 'row')}, {counted(support, 'support point')}"
        lines.append(ClassLine(promise, basis))
    return lines


def overall_lines(certificate: Certificate) -> list[str]:
    right = f"{'about ' * certificate.approximate}{percent_rounded_down(certificate.right)}"
    among = limit(certificate, certificate.wrong_among_answers)
    return [
        f"Of all new points, at most {limit(certificate, certificate.wrong)} get a wrong label, "
        f"and at least {right} the right one.",
        f"At most {among} of the answers are wrong.",
        f"All this holds together with {exact_percent(certificate.confidence)} confidence.",
    ]


def class_warning(certificate: Certificate, points: Dataset) -> str:
    """Say so if the overall bound hides a class that may fare much worse."""
    title, bound = _worst(certificate, points)
    if bound >= 1:
        return f"But nothing is promised of {_cases(title)}."
    if bound <= MUCH_WORSE * certificate.wrong:
        return ""
    return f"But up to {limit(certificate, bound)} of {_cases(title)} may get a wrong label."


def worst_class(certificate: Certificate, points: Dataset) -> str:
    title, bound = _worst(certificate, points)
    if bound >= 1:
        return f"In the worst class, nothing is promised of {_cases(title)}."
    return (
        f"In the worst class, at most {limit(certificate, bound)} of {_cases(title)} get a wrong "
        "label."
    )


def every_class(certificate: Certificate, points: Dataset) -> str:
    return f"In each class, at most {limit(certificate, _worst(certificate, points)[1])} wrong."


def despite_ties(certificate: Certificate) -> str:
    return f"Allowing for ties, at most {limit(certificate, certificate.wrong)} wrong."


def _worst(certificate: Certificate, points: Dataset) -> tuple[str, float]:
    bounds = (certificate.wrong_by_class[name] for name in points.class_names)
    pairs = zip(points.class_titles, bounds, strict=True)
    return max(pairs, key=lambda pair: pair[1])


def limit(certificate: Certificate, bound: float) -> str:
    return f"{'about ' * certificate.approximate}{percent_rounded_up(bound)}"


def _cases(title: str) -> str:
    return "the other cases" if title == REST else f"{title} cases"
