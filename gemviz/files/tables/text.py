"""From bytes to text."""

import re

from gemviz.files.errors import TableError

UNICODE = ["utf_8", "utf_16", "utf_32"]
# Latin-1 gives every byte a letter, so the numbers in any other code page still read.
WESTERN = ["cp1252", "latin_1"]

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")


def decode(data: bytes) -> tuple[str, tuple[str, ...]]:
    """Return the text, and notes on what was assumed."""
    from charset_normalizer import from_bytes

    # Judged as prose, a table looks like noise, and valid UTF-8 loses to some rare code page.
    # A sample of one byte leaves the choice to the byte-order mark and to what decodes.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=10,
        cp_isolation=UNICODE + WESTERN,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise TableError("The file is binary or damaged: it is not text.")
    text = str(match)
    if control := _CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise TableError(f"The file is binary or damaged: line {line} holds a control character.")
    if match.encoding in WESTERN:
        return text, ("Read the letters as Western European. If they look wrong, save as UTF-8.",)
    return text, ()
