"""Monte-Carlo checks of the law of GEM's error."""
