"""The options that several commands share. `inputs` acts on them.

An option that sets a field of the recipe has the field's name as its `dest`, and None by default.
"""

import argparse
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from typing import Any

from gemviz.analysis.choices import DEFAULT_RISK
from gemviz.errors import UsageError
from gemviz.files.tables.reading import DECIMAL_MARKS, NO_HEADER, SEPARATORS, Reading, missing_words
from gemviz.model.methods.recipe import Recipe
from gemviz.model.methods.registry import METHODS, option_names
from gemviz.model.validation.trials import MAX_TRIALS

USUAL = Recipe()
USUAL_METHOD = "gem for two features of numbers, or with --view or --ladder; else hold-out"
COLUMN_OPTIONS = ("x", "y", "features", "exclude", "group", "label")
TABLE_OPTIONS = (*COLUMN_OPTIONS, "positive", "negative", "all_classes")
LEARNING_OPTIONS = ("set_aside", "aside_seed", "view", "standardised")
READING_OPTIONS = tuple(field.name for field in fields(Reading))
# The options whose flag does not follow from their `dest`.
_IRREGULAR_FLAGS = {"k": "-k", "standardised": "--standardise", "class_risks": "--risk"}


def add_table_options(
    parser: argparse.ArgumentParser, *, optional: bool = False, metavar: str = "FILE"
) -> None:
    """Add the file, and the options on its columns, its classes and how to read it."""
    file_help = "a table, such as a CSV file, or a document"
    if metavar == "TRAIN":
        file_help += ", or a model"
    parser.add_argument(
        "file",
        type=Path,
        nargs="?" if optional else None,
        metavar=metavar,
        help=file_help,
    )
    group = parser.add_argument_group(
        "columns and classes", "A COLUMN is a name, or a position counted from 1."
    )
    for option, value, meaning in (
        ("--x", "COLUMN", "the first of only two features"),
        ("--y", "COLUMN", "the second of them"),
        (
            "--features",
            "COLUMN,...",
            "any number of features, instead of --x and --y (default: all)",
        ),
        ("--group", "COLUMN", "rows with the same value here belong together, and count as one"),
        ("--label", "COLUMN", "the column of class labels"),
        ("--positive", "CLASS", "the class that becomes 1, of only two"),
        ("--negative", "CLASS", "the class that becomes 0 (default: all the rest)"),
    ):
        group.add_argument(option, metavar=value, help=meaning)
    group.add_argument(
        "--exclude", action="append", metavar="COLUMN,...", help="columns to leave out"
    )
    group.add_argument(
        "--all-classes",
        action="store_true",
        default=None,
        help="tell all classes apart, which is the default for a table",
    )
    _add_reading_options(parser)


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading", "These overrule the guesses, which `gemviz inspect` shows."
    )
    for option, read, value, meaning in (
        ("--separator", _separator, "NAME", f"{', '.join(SEPARATORS)}, or one character"),
        ("--decimal", _decimal_mark, "MARK", "point or comma: the decimal mark of 1,234 or 1.234"),
        ("--header", _header_line, "LINE", "the line of the headings, or 'none'"),
        ("--sheet", str, "SHEET", "a workbook's sheet, by name or position"),
        ("--encoding", str, "NAME", "of the text, such as utf-8 or cp1250"),
        ("--missing", missing_words, "WORD,...", "what means missing, in place of NA and the like"),
    ):
        group.add_argument(option, type=read, metavar=value, help=meaning)
    group.add_argument("--keep-case", action="store_true", help="let letter case split a class")
    group.add_argument(
        "--every-row", action="store_true", help="keep rows that look like totals or start with #"
    )


def reading_of(arguments: argparse.Namespace) -> Reading:
    return Reading(**{name: getattr(arguments, name) for name in READING_OPTIONS})


def _separator(text: str) -> str:
    separator = SEPARATORS.get(text, text.replace("\\t", "\t"))
    if text not in SEPARATORS and (len(separator) != 1 or separator in '"\r\n'):
        names = ", ".join(SEPARATORS)
        raise argparse.ArgumentTypeError(f"must be {names} or one character, got {text!r}")
    return separator


def _decimal_mark(text: str) -> str:
    mark = DECIMAL_MARKS.get(text, text)
    if mark not in DECIMAL_MARKS.values():
        raise argparse.ArgumentTypeError(f"must be point or comma, got {text!r}")
    return mark


def _header_line(text: str) -> int:
    if text != "none" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"must be a line from 1 up, or none, got {text!r}")
    return NO_HEADER if text == "none" else int(text)


def add_fit_options(parser: argparse.ArgumentParser) -> None:
    """Add all the options of a command that fits once."""
    goal = parser.add_mutually_exclusive_group()
    add_k_option(goal)
    goal.add_argument(
        "--risk",
        action=_RiskAction,
        type=_risk,
        metavar="[CLASS=]R",
        help="in place of -k: take the largest k whose error bound is at most this "
        f"(default: {DEFAULT_RISK}); or, given once for each of some classes, bound their errors",
    )
    parser.add_argument(
        "--scores",
        action="append",
        metavar="COLUMN,...",
        help="certify a model made elsewhere, which never saw these rows, by its scores: one "
        "column for the --positive class, or one for each class",
    )
    parser.add_argument(
        "--any-k",
        action="store_true",
        default=None,
        help="widen the bound, so that it also covers a k that was picked by looking",
    )
    add_confidence_option(parser)
    add_method_options(parser)
    parser.add_argument(
        "--shuffle",
        action="store_true",
        help="take the rows in a random order, which says that their own order means nothing",
    )
    add_seed_option(parser, of="the shuffle or, without one, of the rows set aside")
    # Without --seed, a document keeps its own seed.
    parser.set_defaults(seed=None)
    add_learning_options(parser, "with --set-aside 0, the guarantee is then approximate")


class _RiskAction(argparse.Action):
    """Sets `risk`, or adds to `class_risks`."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        name, risk = values
        earlier = dict(getattr(namespace, "class_risks", ()))
        if name in earlier:
            raise argparse.ArgumentError(self, f"names the class {name!r} twice")
        if (name and namespace.risk is not None) or (earlier and not name):
            raise argparse.ArgumentError(self, "is for all classes, or for named ones")
        if name:
            namespace.class_risks = (*earlier.items(), (name, risk))
        else:
            namespace.risk = risk


def _risk(text: str) -> tuple[str, float]:
    """Read "0.05" or "sick=0.1". A class's name may hold an equals sign, as "<=50K" does."""
    name, _, number = text.rpartition("=")
    return name, probability(0.05)(number)


def add_k_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "-k",
        type=whole_number,
        help="the number of support points, from 1 to N - 1; a larger k answers and errs more "
        "(default: by the risk, or as in the document)",
    )


def add_method_options(parser: argparse.ArgumentParser, default: str = USUAL_METHOD) -> None:
    parser.add_argument("--method", choices=list(METHODS), help=f"(default: {default})")
    for name in option_names():
        # Methods that share an option's name share its flag, and each has its own choices.
        choices: list[str] = []
        explanations = []
        for method in METHODS.values():
            for option in method.options:
                if option.name == name:
                    choices += option.offered
                    explanations.append(
                        f"{option.title.lower()}: {', '.join(option.offered)} "
                        f"(default: {method().settings[name]})"
                    )
        parser.add_argument(
            f"--{name.replace('_', '-')}",
            choices=list(dict.fromkeys(choices)),
            metavar="NAME",
            help="; or ".join(explanations),
        )


def add_confidence_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--confidence",
        type=probability(USUAL.confidence),
        metavar="C",
        help=f"of the error bound, between 0 and 1 (default: {USUAL.confidence})",
    )


def add_learning_options(parser: argparse.ArgumentParser, remark: str) -> None:
    """Add the options on what is learned before the fit. `remark` is about standardising."""
    group = parser.add_argument_group("learning from rows set aside")
    group.add_argument(
        "--set-aside",
        type=_share,
        metavar="SHARE",
        help="learn the scaling, the filling of gaps, the coding of categories and the start from "
        "this random share of the rows (default: 1/3 if there is any of that to learn, or "
        "for a view or the hold-out; with 0, rows with gaps are skipped and words are left out)",
    )
    group.add_argument("--aside-seed", type=seed, metavar="S", help="of those rows (default: 0)")
    group.add_argument(
        "--view", choices=["learned"], help="map the features, by default all, to a plane"
    )
    group.add_argument(
        "--standardise",
        "--standardize",
        dest="standardised",
        action="store_true",
        default=None,
        help=f"divide each feature by its standard deviation ({remark})",
    )


def add_seed_option(parser: argparse.ArgumentParser, of: str) -> None:
    parser.add_argument("--seed", type=seed, default=0, metavar="S", help=f"of {of} (default: 0)")


def add_json_option(parser: argparse.ArgumentParser, instead_of: str = "text") -> None:
    parser.add_argument("--json", action="store_true", help=f"print JSON instead of {instead_of}")


def refuse(arguments: argparse.Namespace, options: Sequence[str], rule: str) -> None:
    """Raise a `UsageError` if any of these options was given.

    `rule` ends the message, such as "needs --model".
    """
    for option in options:
        value = getattr(arguments, option)
        if value is not None and value is not False:
            flag = _IRREGULAR_FLAGS.get(option, f"--{option}")
            raise UsageError(f"{flag.replace('_', '-')} {rule}.")


def whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"must be a whole number, got {text!r}") from None


def _share(text: str) -> float:
    """Read a share from 0 up to, but not including, 1."""
    return 0.0 if re.fullmatch(r"0\.?0*", text) else probability(0.3)(text)


def probability(example: float) -> Callable[[str], float]:
    """Return a reader of numbers strictly between 0 and 1, whose complaint cites `example`."""

    def read(text: str) -> float:
        try:
            value = float(Fraction(text) if "/" in text else text)
        except (ValueError, ArithmeticError):
            value = math.nan
        if not 0 < value < 1:
            raise argparse.ArgumentTypeError(
                f"must lie strictly between 0 and 1, as {example} does, got {text!r}"
            )
        return value

    return read


def seed(text: str) -> int:
    try:
        value = int(text)
    except ValueError:
        value = -1
    if value < 0:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 up, got {text!r}")
    return value


def checked_trials(count: int) -> int:
    if not 1 <= count <= MAX_TRIALS:
        raise UsageError(f"--trials must be from 1 to {MAX_TRIALS}, got {count}.")
    return count


def figure_format(path: Path, formats: Sequence[str]) -> str:
    """Return the format that the path's suffix names, or raise a `UsageError`."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in formats:
        *others, last = (f".{name}" for name in formats)
        raise UsageError(f"The output must end in {', '.join(others)} or {last}, got '{path}'.")
    return suffix
