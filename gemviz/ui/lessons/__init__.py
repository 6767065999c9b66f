"""Lessons in the window: the bar that plays one, the dialog that writes a step, and the menu."""
