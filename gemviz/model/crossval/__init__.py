"""Ten-fold cross-validation of GEM, as in section 4 of Campi (2010)."""
