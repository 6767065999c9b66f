"""The plot of points and regions, and the mouse tools that work on it."""
