"""Figures to take home: pictures, vector files and animations of the plots."""
