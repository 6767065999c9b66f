"""From bytes to text."""

import re

from gemviz.files.errors import TableError

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What spreadsheets save around the world. A table has few letters to judge by, so with every
# rare code page allowed, "café" comes out as Thai.
CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949")

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")


def decode(data: bytes) -> tuple[str, tuple[str, ...]]:
    """Return the text, and notes on what was assumed."""
    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=("ascii", *UNICODE, *CODE_PAGES),
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise TableError("The file is binary or damaged. If it is text, save it as UTF-8.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise TableError(
            f"The file is binary or damaged: line {line} is not text in {encoding}."
        ) from None
    if control := _CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise TableError(f"The file is binary or damaged: line {line} holds a control character.")
    if encoding in CODE_PAGES:
        return text, (f"Read the letters as {encoding}. If they look wrong, save as UTF-8.",)
    return text, ()
