"""Checks of the law: Monte Carlo, and the ten-fold cross-validation of Campi (2010, section 4)."""
