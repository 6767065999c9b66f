"""What can go wrong through no fault of gemviz."""


class UserError(Exception):
    """Something cannot be done. The text says why, in whole sentences for the user."""


class UsageError(UserError):
    """An argument or a setting does not suit the data, or the other settings."""


class TableError(UserError, ValueError):
    """A table cannot be read or used."""


class UnreadableError(TableError):
    """A file cannot be had or is of a foreign format, so no other way of reading would help."""


class DocumentError(UserError, ValueError):
    """A document cannot be opened."""


class WriteError(UserError):
    """A file cannot be saved."""


class FigureError(UserError):
    """A figure cannot be made."""
