"""Validate > Cross-validate."""
