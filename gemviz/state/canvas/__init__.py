"""What the canvas shows, which part of it is in view, and what is said about it."""
