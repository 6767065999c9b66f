"""What can be asked of a dataset, with each answer's numbers, caveats and sentences.

The window, the commands, figures and JSON all get theirs from here.
"""
