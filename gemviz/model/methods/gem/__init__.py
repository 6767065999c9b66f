"""Campi's Guaranteed Error Machine."""
