"""The ZIP file that holds a claim, in JSON, and a proof."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from fewmoves.cards.errors import InputError
from fewmoves.certificates.claim import VERSION, NotValidError
from fewmoves.files import replacing

_FORMAT = "fewmoves certificate"
_CLAIM = "certificate.json"
_MAX_CLAIM_MB = 1
# What a broken archive raises, and what JSON of the wrong shape does.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError),
)


class Container:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.fields: Mapping[str, Any] = self.json_in(_CLAIM, _MAX_CLAIM_MB)

    @property
    def proof_format(self) -> Any:
        """The format whose layout the proof has. Before format 7, that is the file's own."""
        return self.fields["proof_format" if self.fields["version"] == VERSION else "version"]

    def json_in(self, name: str, most_mb: int) -> Any:
        with noticing_damage():
            if self.size_of(name) > most_mb << 20:
                raise NotValidError(f"{name} is over the limit of {most_mb} MB")
            return json.loads(b"".join(self.pieces(name, 1 << 16)))

    def size_of(self, name: str) -> int:
        with noticing_damage():
            return self._archive.getinfo(name).file_size

    def pieces(self, name: str, size: int) -> Iterator[bytes]:
        """Yields a member in pieces, since it may be far larger than the file."""
        with noticing_damage():
            # zipfile unpacks the other methods without any limit.
            method = self._archive.getinfo(name).compress_type
            if method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotValidError(f"{name} is packed by another method than deflate")
            with self._archive.open(name) as member:
                while piece := member.read(size):
                    yield piece


@contextmanager
def noticing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise NotValidError(f"the file is damaged ({type(error).__name__}: {error})") from None


@contextmanager
def opened(path: Path) -> Iterator[Container]:
    foreign = InputError(f"{path}: this is not a fewmoves certificate")
    with ExitStack() as exits:
        try:
            file = exits.enter_context(path.open("rb"))
            if file.read(2) != b"PK":
                raise foreign
            file.seek(0)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror or 'not a regular file'}") from None
        with noticing_damage():
            archive = exits.enter_context(zipfile.ZipFile(file))
            if _CLAIM not in archive.namelist():
                raise foreign
            container = Container(archive)
            if container.fields["format"] != _FORMAT:
                raise foreign
        yield container


def write_container(
    path: Path, fields: Mapping[str, Any], members: Mapping[str, Iterable[bytes]]
) -> None:
    with (
        replacing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        _write_claim(archive, fields)
        for name, pieces in members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.writelines(pieces)


def complete_container(path: Path, fields: Mapping[str, Any], packed_proof: bytes) -> None:
    """Writes a certificate whose proof is a ZIP file already, by adding the claim to that."""
    whole = io.BytesIO(packed_proof)
    with zipfile.ZipFile(whole, "a", zipfile.ZIP_DEFLATED) as archive:
        _write_claim(archive, fields)
    with replacing(path) as file:
        file.write(whole.getbuffer())


def _write_claim(archive: zipfile.ZipFile, fields: Mapping[str, Any]) -> None:
    archive.writestr(_CLAIM, json.dumps({"format": _FORMAT, **fields}))
