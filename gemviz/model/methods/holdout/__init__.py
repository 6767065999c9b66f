"""Our hold-out method: any learner, with a threshold that gives it GEM's law."""
