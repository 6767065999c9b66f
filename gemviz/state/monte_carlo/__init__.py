"""What the Monte Carlo tab shows: runs of trials, and single trials on the canvas."""
