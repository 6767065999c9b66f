"""A solver for GEM's programs in any dimension."""
