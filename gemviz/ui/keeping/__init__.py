"""The window's side of files: choosing them, recent ones, and recovery after a crash."""
