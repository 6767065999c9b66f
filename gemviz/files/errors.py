"""What can go wrong with a user's file."""


class TableError(ValueError):
    """A table cannot be read or used. The text is a whole sentence for the user."""


class WriteError(Exception):
    """A file cannot be saved. The text is a whole sentence for the user."""


class DocumentError(ValueError):
    """A document cannot be opened. The text is a whole sentence for the user."""
