"""The file that a project came from, and whether anything else has written to it since."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from core.fingerprints import fingerprint


@dataclass(frozen=True)
class Origin:
    path: Path
    checksum: str = ""
    """Of the file as it was opened or last saved. Empty where that is not known."""

    @classmethod
    def as_it_is(cls, path: Path) -> Origin:
        return cls(path, _checksum(path))

    def is_overwritten(self) -> bool:
        """By its contents, since copying and syncing change a file's date and nothing else."""
        return self.path.exists() and _checksum(self.path) != self.checksum


def _checksum(path: Path) -> str:
    """A zip lists its members' checksums, so even a large project need not be read."""
    try:
        with ZipFile(path) as archive:
            members = [(one.filename, one.file_size, one.CRC) for one in archive.infolist()]
    except OSError, BadZipFile, NotImplementedError, ValueError:
        return "unreadable"
    return fingerprint(members)
