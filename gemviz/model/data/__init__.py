"""From a table's columns to the points that a method fits."""
