"""The charts. Each is a function from results to a `Chart`."""
