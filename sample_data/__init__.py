"""The sample tables. An editable install finds a mapped folder only if it has this file."""
