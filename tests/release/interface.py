"""The released Python interface: its signatures, and a small call of each name."""

import inspect
from operator import attrgetter

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

import gemviz
from gemviz import model

METHODS = {
    "GemFit": "predict deciding_region",
    "ErrorLaw": "density cdf tail quantile bound",
    "GEMClassifier": "fit predict score",
    "OnlineTcm": "predict learn result",
    "TcmRun": "regions counts rates confidence credibility",
    "Measure": "scores check scorer ranks_in_turn field",
    "ValueRun": "band errors",
}

# Square roots are the same on every machine, and these have no ties.
ROWS = np.sqrt(np.arange(2.0, 26)[:, None] * [211, 1223, 3571]) % 1
X, NEW = ROWS[:, :2], ROWS[:8, 1:] * 1.5 - 0.25
Y = (X.sum(axis=1) + ROWS[:, 2] / 2 > 1.25).astype(int)
THREE = np.array(["c", "a", "b"])[(3 * ROWS[:, 0] + ROWS[:, 2] / 2).astype(int) % 3]


def signature_of(name):
    """Return [name, kind, default] for each public parameter of, say, "model.ErrorLaw.bound"."""
    return parameters_of(attrgetter(name)(gemviz))


def parameters_of(function):
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
        if not each.name.startswith("_")
    ]


def callables():
    without_signature = "UNKNOWN", "SolverError"
    names = [name for name in model.__all__ if name not in without_signature]
    names += [f"{name}.{method}" for name, some in METHODS.items() for method in some.split()]
    return ["show", *(f"model.{name}" for name in names)]


def attributes(thing, names):
    return {name: getattr(thing, name) for name in names.split()}


def of_fit(fit, new=NEW):
    assert isinstance(fit, model.GemFit)
    assert all(isinstance(region, model.Region) for region in fit.regions)
    names = "A b origin label base active step shape"
    return attributes(fit, "support complete tied n k ladder") | {
        "regions": [attributes(region, names) for region in fit.regions],
        "predict": fit.predict(new),
        "deciding_region": fit.deciding_region(new),
    }


def of_law(law):
    errors = [0.01, 0.05, 0.2]
    return attributes(law, "n k mean standard_deviation") | {
        "curves": [law.density(errors), law.cdf(errors), law.tail(errors)],
        "at one error": [law.density(0.04), law.cdf(0.04), law.tail(0.04)],
        "quantile": law.quantile(0.3),
        "bounds": [law.bound(0.95), law.bound(0.99, any_k=True)],
    }


def of_classifier(labels, **parameters):
    fitted = model.GEMClassifier(**parameters).fit(X, labels)
    return attributes(fitted, "classes_ unknown_ k_ bound_") | {
        "parameters": fitted.get_params(),
        "gem_": of_fit(fitted.gem_),
        "predict": fitted.predict(NEW),
        "score": fitted.score(X, labels),
    }


def of_run(run):
    assert isinstance(run, model.TcmRun)
    counts, rates = run.counts(0.2), run.rates([0.1, 0.3])
    return attributes(run, "labels p_values truth true_p_values taus log_martingale") | {
        "regions": run.regions(0.2),
        "counts": [counts, attributes(counts, "errors uncertain empty")],
        "rates": rates,
        "at a step": [run.confidence(10), run.credibility(10)],
    }


def of_online():
    tcm, predictions = model.OnlineTcm("abc", seed=2), []
    for x, label in zip(X[:12], THREE.tolist(), strict=False):
        predictions.append(tcm.predict(x))
        tcm.learn(label)
    return {"predict": predictions, "result": of_run(tcm.result())}


def of_measure(measure, X=X):
    return model.run_tcm(X[:16], Y[:16], measure=measure).p_values


def of_values(values, name, **options):
    run = model.run_value_tcm(values, name, **options)
    assert isinstance(run, model.ValueRun)
    names = "model values p_values taus log_martingale"
    return attributes(run, names) | {"band": run.band(0.2), "errors": run.errors(0.2)}


class FarFromTheOrigin(model.Measure):
    """A user's own measure, which has only `scores`."""

    def scores(self, X, y):
        return X.sum(axis=1) * (1 - 2 * y)


COUNTS = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 18]
CALLS = {
    "UNKNOWN": lambda: model.UNKNOWN,
    "SolverError": lambda: issubclass(model.SolverError, RuntimeError),
    "fit_gem": lambda: of_fit(model.fit_gem(X, Y, 7)),
    "fit_gem, complete": lambda: of_fit(model.fit_gem(X, Y, 23)),
    "fit_gem, axis-aligned": lambda: of_fit(model.fit_gem(X, Y, 6, ladder="axis-aligned")),
    "fit_gem, spheres": lambda: of_fit(model.fit_gem(X, Y, 4, ladder="spheres")),
    "fit_gem, balls": lambda: of_fit(model.fit_gem(X.tolist(), Y.tolist(), 3, ladder="balls")),
    "fit_gem, one feature": lambda: of_fit(model.fit_gem(X[:, :1], Y, 4), NEW[:, :1]),
    "fit_gem, three features": lambda: of_fit(model.fit_gem(ROWS, THREE == "a", 12), ROWS * 0.9),
    "ErrorLaw": lambda: of_law(model.ErrorLaw(200, 10)),
    "largest_k": lambda: [
        model.largest_k(1000, risk=0.05, confidence=0.95),
        model.largest_k(1000, risk=0.05, confidence=0.95, any_k=True),
        model.largest_k(1000, mean_error=0.031),
        model.largest_k(10, risk=0.01, confidence=0.95),
    ],
    "smallest_n": lambda: [
        model.smallest_n(10, risk=0.05, confidence=0.95),
        model.smallest_n(10, risk=0.05, confidence=0.95, any_k=True),
        model.smallest_n(10, mean_error=0.03),
    ],
    "chernoff_k": lambda: [model.chernoff_k(n, risk=0.05, confidence=0.99) for n in (50, 1000)],
    "littlestone_warmuth_bound": lambda: [
        model.littlestone_warmuth_bound(1000, 35, confidence=each) for each in (0.99, None)
    ],
    "GEMClassifier": lambda: of_classifier(Y),
    "GEMClassifier, text": lambda: of_classifier(np.array(["unknown", "dog"])[Y], k=4),
    "GEMClassifier, signs": lambda: of_classifier(2 * Y - 1, k=3, ladder="balls"),
    "GEMClassifier, risk": lambda: of_classifier(Y, risk=0.3, confidence=0.9, unknown=9),
    "run_tcm": lambda: of_run(model.run_tcm(ROWS, THREE)),
    "run_tcm, deterministic": lambda: of_run(
        model.run_tcm(X[:12], Y[:12], randomised=False, labels=[2, 1, 0])
    ),
    "OnlineTcm": of_online,
    "Measure": lambda: of_measure(FarFromTheOrigin()),
    "NearestNeighbourRatio": lambda: of_measure(model.NearestNeighbourRatio()),
    "NearestNeighbourRatio, scores": lambda: model.NearestNeighbourRatio().scores(X, Y),
    "UniversalMeasure": lambda: of_measure(model.UniversalMeasure(seed=3)),
    "UniversalOnLine": lambda: of_measure(model.UniversalOnLine(k=2, seed=1), X[:, :1]),
    "SvmMultiplier": lambda: of_measure(model.SvmMultiplier()),
    "ClassifierMargin": lambda: of_measure(model.ClassifierMargin(KNeighborsClassifier(3))),
    "run_value_tcm, gaussian": lambda: of_values(X[:12, 0], "gaussian"),
    "run_value_tcm, uniform": lambda: of_values(X[:12, 1], "uniform", seed=4),
    "run_value_tcm, poisson": lambda: of_values(COUNTS, "poisson", randomised=False),
    "run_value_tcm, geometric": lambda: of_values(COUNTS, "geometric"),
}
