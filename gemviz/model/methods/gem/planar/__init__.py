"""An exact solver for GEM's programs in two dimensions."""
