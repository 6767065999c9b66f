"""GEM on the open points: the fit, the trade-off over k, and their animations."""
