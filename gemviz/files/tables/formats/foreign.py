"""Recognising, by their content, the kinds of file that gemviz does not read."""

import re

from gemviz.files.errors import TableError

_SAVE_AS_CSV = "Save the table as CSV."
_UNPACK = "Unpack it first."
_SAVE_AS_V7 = "Save it again with save(..., '-v7')."

SIGNATURES = (
    ("an old or password-protected Excel workbook", rb"\xd0\xcf\x11\xe0", "Save it as plain xlsx."),
    ("a MATLAB 7.3 file", rb"MATLAB 7\.3 MAT-file", _SAVE_AS_V7),
    ("in Octave's text format", rb"# Created by Octave(?s:.*\n# name: ){2}", _SAVE_AS_V7),
    ("an HDF5 file", rb"\x89HDF", _SAVE_AS_CSV),
    ("a Parquet file", rb"PAR1\x15", _SAVE_AS_CSV),
    ("a NumPy array", rb"\x93NUMPY", _SAVE_AS_CSV),
    ("a tar archive", rb"(?s).{257}ustar[\x00 ][0 ][0\x00]", _UNPACK),
    ("a compressed archive", rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", _UNPACK),
    ("a PDF document", rb"%PDF-", _SAVE_AS_CSV),
    ("a picture", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", _SAVE_AS_CSV),
    ("a web page or an XML file", rb"(?i)\s*<(?:!doctype|html|\?xml)", _SAVE_AS_CSV),
    ("a JSON file", rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[', _SAVE_AS_CSV),
)


def refuse_foreign(data: bytes) -> None:
    for kind, pattern, advice in SIGNATURES:
        if re.match(pattern, data):
            raise TableError(f"The file is {kind}, which gemviz cannot read. {advice}")
