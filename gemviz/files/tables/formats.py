"""Recognising, by their content, the kinds of file that are not delimited text."""

import re

SIGNATURES = {
    "an Excel workbook or a zip archive": rb"\APK\x03\x04",
    "an old Excel workbook": rb"\A\xd0\xcf\x11\xe0",
    "a gzip archive": rb"\A\x1f\x8b",
    "a MATLAB file": rb"\AMATLAB \d\.\d MAT-file",
    "a PDF document": rb"\A%PDF-",
    "a picture": rb"\A(?:\x89PNG|\xff\xd8\xff|GIF8[79]a)",
    "a web page or an XML file": rb"(?i)\A\s*<(?:!doctype|html|\?xml)",
    "a JSON file": rb'\A\s*(?:\[\s*)?\{\s*"|\A\s*\[\s*\[',
    "an ARFF file": rb"(?im)^@relation\s",
    "a LIBSVM file": rb"\A[+-]?[\d.]+(?: +\d+:[-+.\deE]+){2,} *\r?\n",
}
# Long enough to pass the comments at the top of an ARFF file.
SIGNATURE_BYTES = 65_536


def other_format(data: bytes) -> str | None:
    """Name the kind of file that starts with `data`, or return None if it may be delimited text."""
    start = data[:SIGNATURE_BYTES]
    return next((name for name, pattern in SIGNATURES.items() if re.search(pattern, start)), None)
