"""What is said of a fit and its data, in the words that are used everywhere."""
