# PyInstaller's recipe, for every system. Run it through `python -m tools.bundle`.

import re
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

root = Path(SPECPATH).parents[1]
icon = str(root / "build" / "icon.png")

# Pages, and all that runs in child processes, are imported by name.
ours = [
    ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    for package in ("core", "gui")
    for path in (root / package).rglob("*.py")
]
# These load their own modules lazily, or read their own source.
whole = ["pymc", "pytensor", "nutpie", "arro3", "arviz_base", "arviz_stats"]
unused = ["tkinter", "pytest", "mypy", "hypothesis", "IPython", "matplotlib", "PIL", "openpyxl"]
unused += [f"pyarrow.{name}" for name in ("flight", "_flight", "tests", "cuda", "_s3fs", "_gcsfs", "_azurefs")]
unused += [f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Sql", "Designer", "Help")]
unused_files = re.compile(
    r"pyarrow/(include|includes|src|tests)/|arrow(_python)?_flight|arrow_(s3|gcs|azure)\b"
    r"|Qt/translations/|/direct_url\.json"
    r"|Qt6?(Qml|Quick|Network|VirtualKeyboard|Pdf|EglFS)|qeglfs|egldeviceintegrations|qvnc|qtuiotouch"
    r"|qgtk3|lib(gtk|gdk)-3|arviz_base/example_data/(?!.*\.json)|pyqtgraph/examples/",
    re.IGNORECASE,
)

analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    hiddenimports=[
        *ours,
        *(name for package in whole for name in collect_submodules(package, on_error="ignore")),
        "_cffi_backend",
    ],
    datas=[
        (str(root / "resources"), "resources"),
        (str(root / "docs"), "docs"),
        *(entry for package in whole for entry in collect_data_files(package)),
        *copy_metadata("tonewright", recursive=True),
    ],
    excludes=unused,
    # Machine code is kept under a hash of the kernels' source, and PyTensor compiles from source.
    module_collection_mode=dict.fromkeys(["core", "pymc", "pytensor", "nutpie"], "pyz+py"),
)


def needed(entries):
    return [entry for entry in entries if not unused_files.search(Path(entry[0]).as_posix())]


def with_pythons_own(binaries):
    """A library that both Python and the system have must be Python's, which may be newer.

    PyInstaller keeps the first that it meets: Qt's fontconfig brings the system's libexpat, which
    lacks functions that Python's pyexpat calls.
    """
    own = {path.name: str(path) for path in Path(sys.base_prefix, "lib").glob("*.so.*")}
    return [
        (name, own.get(name, source) if kind == "BINARY" else source, kind)
        for name, source, kind in binaries
    ]


program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    [("X utf8", None, "OPTION")],
    exclude_binaries=True,
    name="Tonewright",
    console=False,
    icon=None if sys.platform == "linux" else icon,
)
binaries = with_pythons_own(needed(analysis.binaries))
folder = COLLECT(program, binaries, needed(analysis.datas), name="Tonewright")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Tonewright.app",
        icon=icon,
        version=version("tonewright"),
        bundle_identifier="org.tonewright.Tonewright",
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Tonewright project",
                    "CFBundleTypeExtensions": ["tonewright"],
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                }
            ],
        },
    )
