"""Tables, documents and models, read and written."""
