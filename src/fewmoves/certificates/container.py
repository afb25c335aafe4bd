"""The ZIP file that holds a claim, in JSON, and a proof."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from fewmoves.cards.errors import InputError
from fewmoves.certificates.claim import NotValidError
from fewmoves.files import replacing

_FORMAT = "fewmoves certificate"
_CLAIM = "certificate.json"
_MOST_CLAIM_BYTES = 1 << 20
# What a broken archive raises, and what JSON of the wrong shape does.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError),
)


class Container:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.fields: Mapping[str, Any] = json.loads(self.read(_CLAIM, _MOST_CLAIM_BYTES))

    def read(self, name: str, most_bytes: int) -> bytes:
        if self._archive.getinfo(name).file_size > most_bytes:
            limit = f"the limit of {most_bytes >> 20} MB"
            raise InputError(f"{self._archive.filename}: {name} is over {limit}")
        return self._archive.read(name)


@contextmanager
def opened(path: Path) -> Iterator[Container]:
    """Damage that comes to light within the block is reported as that."""
    foreign = InputError(f"{path}: this is not a fewmoves certificate")
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise foreign
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    try:
        with zipfile.ZipFile(path) as archive:
            container = Container(archive)
            if container.fields["format"] != _FORMAT:
                raise foreign
            yield container
    except InputError:
        raise
    except _DAMAGE as error:
        raise NotValidError(f"the file is damaged ({type(error).__name__}: {error})") from None


@contextmanager
def created(path: Path, fields: Mapping[str, Any], proof_name: str) -> Iterator[IO[bytes]]:
    """Gives the member to write the proof to."""
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_CLAIM, json.dumps({"format": _FORMAT, **fields}))
        with archive.open(proof_name, "w", force_zip64=True) as proof:
            yield proof
