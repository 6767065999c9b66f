"""The analyses of a dataset. Each result holds its own numbers, caveats and sentences.

The window, the commands, figures and JSON all take them from these results.
"""
