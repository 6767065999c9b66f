"""Tables: from a file to columns (`reader`), and from those to a dataset (`roles`)."""
