"""Classification with a guaranteed error rate. The mathematics is in `gemviz.model`."""

__version__ = "0.1.0"
