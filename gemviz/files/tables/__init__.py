"""Tables: from a file to columns (`reader`), their `roles`, and labelled points (`selection`)."""
