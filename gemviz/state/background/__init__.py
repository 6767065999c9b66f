"""Work that must not hold up the window: sliced jobs and worker processes."""
