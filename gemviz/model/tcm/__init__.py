"""Vovk's Transductive Confidence Machine: online prediction with a chosen rate of errors."""
