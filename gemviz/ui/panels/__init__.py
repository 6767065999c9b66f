"""The controls and plots around the canvas."""
