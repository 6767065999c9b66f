"""Our classifiers for scikit-learn."""
