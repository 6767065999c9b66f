"""Dialogs that ask for settings."""
