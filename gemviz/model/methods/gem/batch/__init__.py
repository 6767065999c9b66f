"""Fits many samples of the plane at once, and names those that need the one-at-a-time solver."""
