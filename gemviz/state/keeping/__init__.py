"""Saving and reopening the work, and writing out its data."""
