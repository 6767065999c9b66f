"""What PyInstaller puts in the bundle. Run build.py, which first draws the icons."""

import runpy
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_all

# A file's name in the bundle, its source and its kind.
Entry = tuple[str, str, str]

ROOT = Path(SPECPATH).parent
ICONS = Path(workpath).parent
VERSION = runpy.run_path(str(ROOT / "gemviz" / "version.py"))["__version__"]

# These read their own data files, or import their own modules by name.
WHOLE_PACKAGES = ["chardet", "latex2mathml", "ziafont", "ziamath"]

UNUSED_MODULES = [
    # The interface for Python.
    "gemviz.api",
    "gemviz.plotting",
    # cvxpy's other solvers. We ask for Clarabel.
    "highspy",
    "osqp",
    "scs",
    # Pillow only writes PNG and GIF.
    "PIL._avif",
    "PIL._imagingcms",
    "PIL._imagingft",
    "PIL._imagingtk",
    "PIL._webp",
    "PySide6.QtDBus",
    "PySide6.QtNetwork",
    "PySide6.QtTest",
    # What our libraries import if it happens to be installed.
    "IPython",
    "dask",
    "distributed",
    "hypothesis",
    "jinja2",
    "matplotlib",
    "mypy",
    "pandas",
    "pkg_resources",
    "psutil",
    "pyarrow",
    "pytest",
    "readline",
    "setuptools",
    "tkinter",
    "yaml",
]

# Parts of the paths of files that are left out.
UNUSED_FILES = [
    "/translations/",
    "/plugins/egldeviceintegrations/",
    "/plugins/generic/",
    "opengl32sw.dll",
    "/sklearn/datasets/data/",
    "/sklearn/datasets/images/",
]
# Qt's plugins that we need of these kinds. The others would bring GTK, QML and more with them.
NEEDED_PLUGINS = {
    "imageformats": ["qsvg"],
    "platforminputcontexts": ["compose", "ibus"],
    "platforms": ["qcocoa", "qoffscreen", "qwayland", "qwindows", "qxcb"],
    "platformthemes": ["qxdgdesktopportal"],
}


def modules_of_gemviz() -> list[str]:
    """List them all, since commands and estimators are imported by name."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("gemviz/**/[!_]*.py"))
    names = (".".join(path.parts) for path in paths)
    return sorted(name for name in names if name not in UNUSED_MODULES)


def is_needed(name: str) -> bool:
    path = Path(name)
    if any(part in f"/{path.as_posix()}" for part in UNUSED_FILES):
        return False
    if path.parent.name in NEEDED_PLUGINS:
        return any(plugin in path.name for plugin in NEEDED_PLUGINS[path.parent.name])
    return True


def without_orphans(binaries: list[Entry]) -> list[Entry]:
    """Drop the system's and Qt's libraries that only the files left out were linked to."""
    sources = {Path(name).name: source for name, source, _kind in binaries}
    optional = {
        Path(name).name
        for name, _source, kind in binaries
        if kind == "BINARY"
        and Path(name).parent.as_posix() in (".", "PySide6/Qt/lib")
        and not name.startswith("libpython")
    }
    needed = sources.keys() - optional
    waiting = list(needed)
    while waiting:
        linked = {Path(name).name for name, _path in get_imports(sources[waiting.pop()])}
        found = (linked & optional) - needed
        needed |= found
        waiting += found
    return [entry for entry in binaries if Path(entry[0]).name in needed]


def program(name: str, console: bool) -> EXE:
    return EXE(
        archive,
        analysis.scripts,
        name=name,
        console=console,
        icon=str(ICONS / "gemviz.ico") if sys.platform == "win32" else None,
        exclude_binaries=True,
        upx=False,
    )


# gemviz/files/resources.py finds these folders beside the package, as in a checkout.
datas = [(str(ROOT / folder), folder) for folder in ("assets", "sample_data")]
hidden_imports = modules_of_gemviz()
for package in WHOLE_PACKAGES:
    package_datas, _binaries, package_modules = collect_all(package, include_py_files=False)
    datas += package_datas
    hidden_imports += package_modules

analysis = Analysis(
    [str(ROOT / "packaging" / "launcher.py")],
    pathex=[str(ROOT)],
    datas=datas,
    hiddenimports=hidden_imports,
    excludes=UNUSED_MODULES,
)
archive = PYZ(analysis.pure)

binaries = [entry for entry in analysis.binaries if is_needed(entry[0])]
datas = [entry for entry in analysis.datas if is_needed(entry[0])]
if sys.platform == "linux":
    binaries = without_orphans(binaries)
    kept = {name for name, _source, _kind in binaries + datas}
    datas = [entry for entry in datas if entry[2] != "SYMLINK" or entry[1] in kept]

programs = [program("gemviz", console=sys.platform != "darwin")]
if sys.platform == "win32":
    # A program on Windows has either a console or none, so there is one of each.
    programs.append(program("gemviz-window", console=False))
folder = COLLECT(*programs, binaries, datas, name="gemviz", upx=False)

if sys.platform == "darwin":
    DOCUMENT_TYPE = "org.gemviz.document"
    BUNDLE(
        folder,
        name="gemviz.app",
        icon=str(ICONS / "gemviz.icns"),
        bundle_identifier="org.gemviz.gemviz",
        version=VERSION,
        info_plist={
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "gemviz document",
                    "CFBundleTypeIconFile": "gemviz.icns",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [DOCUMENT_TYPE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": DOCUMENT_TYPE,
                    "UTTypeDescription": "gemviz document",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["gemviz"]},
                }
            ],
        },
    )
