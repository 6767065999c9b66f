"""From arrays and Python's keyword options, or a fitted estimator, to a dataset and a recipe."""

from typing import Any

from numpy.typing import ArrayLike

from gemviz.files.tables.from_arrays import table_from_arrays
from gemviz.files.tables.roles import dataset_of
from gemviz.model.data.dataset import Dataset
from gemviz.model.data.partition import USUAL_SHARE
from gemviz.model.recipe import METHODS, Preparation, Recipe, check_one_goal


def dataset_and_recipe(
    X: ArrayLike, y: ArrayLike, model: Any, options: dict[str, Any]
) -> tuple[Dataset, Recipe]:
    table = table_from_arrays(X, y)
    dataset = dataset_of(table, len(table.columns) - 1, "From Python")
    if model is not None and options:
        raise ValueError(f"give either a model or options, got both a model and {[*options]}")
    given = dict(options) if model is None else _options_of(model)
    check_one_goal(given.get("k"), given.get("risk"))
    if (name := given.pop("method", "gem")) not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, got {name!r}")
    features = given.pop("features", "all")
    preparation = Preparation(
        dataset.feature_names if isinstance(features, str) and features == "all" else (*features,),
        standardised=bool(given.pop("standardise", False)),
        set_aside=given.pop("set_aside", None) or None,
        aside_seed=given.pop("random_state", 0),
        view=given.pop("view", None),
    )
    method = METHODS[name]()
    method = method.changed(**{key: given.pop(key) for key in method.settings if key in given})
    if strangers := {*given} - {"k", "risk", "confidence", "any_k"}:
        raise ValueError(f"{method.title} has no option {', '.join(sorted(strangers))}")
    return dataset, Recipe(preparation, method, **{k: v for k, v in given.items() if v is not None})


def _options_of(model: Any) -> dict[str, Any]:
    from gemviz.model import GEMClassifier, HoldOutClassifier

    if not (isinstance(model, GEMClassifier | HoldOutClassifier) and hasattr(model, "k_")):
        raise ValueError(f"model must be a fitted classifier of gemviz's, got {model!r}")
    given: dict[str, Any] = model.get_params(deep=False)
    if given.pop("estimator", None) is not None or isinstance(model.k_, dict):
        raise ValueError("only the default learner, with one risk for all classes, can be shown")
    del given["unknown"]
    if given.get("standardise") and given["set_aside"] is None:
        given["set_aside"] = USUAL_SHARE
    method = "gem" if isinstance(model, GEMClassifier) else "hold-out"
    return given | {"method": method, "k": None if model.risk else model.k_}
