"""Tables and documents, read and written."""
