"""Saving a project as a zip, and opening one."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from core.errors import InputError, file_access
from core.project.anonymity import anonymised
from core.project.file.arrays import ArrayReader
from core.project.file.codec import Decoder, Encoder, Json, as_text
from core.project.file.migrations import FORMAT_VERSION, Migration, migrations_from
from core.project.file.origin import Origin
from core.project.file.up_to_date import revisions, with_revisions_checked
from core.project.state import Project
from core.saving import replacing
from core.versions import versions

SUFFIX = ".tonewright"
MOST_BYTES = 4_000_000_000
MOST_TEXT_BYTES = 400_000_000
_MANIFEST = "manifest.json"
_VALUES = "project.json"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(project: Project, path: Path, origin: Origin | None = None) -> None:
    """`origin` is the file that an autosaved copy stands in for."""
    encoder = Encoder(path.resolve().parent)
    values = encoder.encode(anonymised(project))
    manifest = {
        "format": "tonewright",
        "version": FORMAT_VERSION,
        "saved_with": dict(versions()),
        "revisions": revisions(project),
    } | ({"origin": str(origin.path), "origin_checksum": origin.checksum} if origin else {})
    with replacing(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
        archive.writestr(_VALUES, "".join(as_text(values)))
        for name, array in encoder.arrays.members():
            # Draws are noise, which takes long to compress and shrinks by a twentieth.
            member = ZipInfo(name) if array.dtype == np.float32 else name
            with archive.open(member, "w", force_zip64=True) as stream:
                np.save(stream, array, allow_pickle=False)
        _refuse_too_large(archive, "This project would unpack")


def origin_of(path: Path) -> Origin | None:
    with suppress(OSError, BadZipFile, KeyError, ValueError), ZipFile(path) as archive:
        manifest = json.loads(_read(archive, _MANIFEST))
        return Origin(Path(manifest["origin"]), manifest.get("origin_checksum", ""))
    return None


def open_project(path: Path) -> Project:
    with file_access(path, "opened"):
        file = path.open("rb")
    try:
        with file, ZipFile(file) as archive:
            _refuse_too_large(archive, f"{path.name} unpacks")
            manifest = json.loads(_read(archive, _MANIFEST))
            if manifest["version"] > FORMAT_VERSION:
                raise InputError(
                    f"{path.name} was saved by a newer Tonewright, in format "
                    f"{manifest['version']:d}. This one reads up to format {FORMAT_VERSION}. "
                    "Update the program. The file is unchanged."
                )
            migrations = migrations_from(manifest["version"])
            project = _decoded(archive, path.resolve().parent, migrations)
        for migration in migrations:
            project = migration.complete(project)
        return with_revisions_checked(project, manifest["revisions"])
    except InputError:
        raise
    except Exception as error:  # each library has its own ways to refuse what is malformed
        raise InputError(
            f"{path.name} is damaged, or is no Tonewright project ({str(error)[:120]}). "
            "The file is unchanged. Try an earlier copy of it."
        ) from error


def _decoded(archive: ZipFile, folder: Path, migrations: Sequence[Migration]) -> Project:
    decoder = Decoder(folder, ArrayReader(partial(_read, archive)))

    def parsed(record: dict[str, Json]) -> Json:
        for migration in migrations:
            migration.reshape(record)
        return decoder.note(record)

    return decoder.reader(Project)(json.loads(_read(archive, _VALUES), object_hook=parsed))


def _refuse_too_large(archive: ZipFile, subject: str) -> None:
    members = archive.infolist()
    text = sum(one.file_size for one in members if one.filename in (_MANIFEST, _VALUES))
    if text > MOST_TEXT_BYTES or sum(one.file_size for one in members) > MOST_BYTES:
        raise InputError(
            f"{subject} past the limit of {MOST_BYTES // 10**9} GB in all, or of "
            f"{MOST_TEXT_BYTES // 10**6} MB of text. No file was changed."
        )


def _read(archive: ZipFile, name: str) -> bytes:
    """Never more than the size that the member states, and that the limit was checked against."""
    member = archive.getinfo(name)
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError(f"{name} is compressed in an unusual way")
    with archive.open(member) as stream:
        return stream.read(member.file_size)
