import csv

import pytest

from core.ratings.importers.reading import import_ratings
from core.ratings.importers.responses import Request


@pytest.fixture
def write(tmp_path):
    """Writes text as it is, or rows as CSV."""

    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding=encoding, newline="") as file:
            file.write(content) if isinstance(content, str) else csv.writer(file).writerows(content)
        return path

    return write_file


@pytest.fixture
def read():
    return lambda *paths, **options: import_ratings(Request(paths, **options))
