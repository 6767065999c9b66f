"""Delimited text, such as CSV. `parser` drives the other modules."""
