"""Cross-validation of the open data, and its results in words."""
