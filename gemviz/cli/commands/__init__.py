"""One module for each command, with `SUMMARY`, `add_arguments(parser)` and `run(arguments)`.

Each imports numpy, the model and Qt only inside `run`, which keeps `--help` quick.
"""
