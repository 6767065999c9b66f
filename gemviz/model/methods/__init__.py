"""The ways of fitting a classifier, and the recipe that chooses one."""
