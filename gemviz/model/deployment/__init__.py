"""A certified classifier at work on new rows."""
