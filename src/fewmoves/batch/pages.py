"""Reads the rows of a damaged SQLite file from its pages, one page at a time.

SQLite reaches a row only through the pages above it in the table's tree, so one lost page can hide
every row. This reader needs no tree. It follows https://www.sqlite.org/fileformat2.html, and knows
only tables WITHOUT ROWID, which hold rows in their interior pages as well as in their leaves.
"""

import struct
from collections.abc import Iterator

Value = int | float | str | None

_MAGIC = b"SQLite format 3\0"
_DEFAULT_PAGE_BYTES = 4096
# The first byte of a page that holds rows.
_INTERIOR, _LEAF = b"\x02", b"\x0a"
# The size of a value, for each type code below those of text and blobs.
_VALUE_BYTES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)


class Pages:
    """The pages of one file, numbered from 1. Page 1 has the file's header, and no rows."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self._header = content[:100] if content.startswith(_MAGIC) else b""
        size = _number(self._header, 16, 2)
        self._size = 65536 if size == 1 else size if size >= 512 else _DEFAULT_PAGE_BYTES
        self._usable = self._size - _number(self._header, 20, 1)
        self._present = -(-len(content) // self._size)
        self._accounted_for = {1}
        self.application_id = _number(self._header, 68)

    @property
    def lost(self) -> int:
        """Counts the pages in use that `rows` could not read, those cut off the end included."""
        return max(self._present, _number(self._header, 28)) - len(self._accounted_for)

    def rows(self) -> Iterator[list[Value]]:
        """Yields each row's values. A damaged row stops before its first unreadable value."""
        free = self._free_pages()
        self._accounted_for |= free
        # Free pages hold outdated rows. But a page that the tree points to is read even so.
        waiting = [number for number in range(2, self._present + 1) if number not in free]
        while waiting:
            page = self._page(number := waiting.pop())
            if page[:1] not in (_INTERIOR, _LEAF):
                continue
            is_interior = page[:1] == _INTERIOR
            first = 12 if is_interior else 8
            count = min(_number(page, 3, 2), self._usable // 2)
            # Only the root, page 2, is ever left with no rows.
            if len(page) == self._usable and (count or number == 2):
                self._accounted_for.add(number)
            cells = [_number(page, first + 2 * index, 2) for index in range(count)]
            if is_interior:
                children = free & {_number(page, offset) for offset in (8, *cells)}
                waiting += children
                free -= children
            for cell in cells:
                try:
                    yield list(_values(self._payload(page, cell + 4 * is_interior)))
                except IndexError:
                    yield []

    def _page(self, number: int) -> bytes:
        start = (number - 1) * self._size
        return self._content[start : start + self._usable] if number > 0 else b""

    def _free_pages(self) -> set[int]:
        free: set[int] = set()
        trunk = _number(self._header, 32)
        while 1 < trunk <= self._present and trunk not in free:
            page = self._page(trunk)
            count = min(_number(page, 4), self._usable // 4)
            free |= {trunk, *(_number(page, 8 + 4 * index) for index in range(count))}
            trunk = _number(page, 0)
        return {number for number in free if 1 < number <= self._present}

    def _payload(self, page: bytes, offset: int) -> bytes:
        """Returns a row's bytes. A long row goes on in overflow pages, and ends at a lost one."""
        size, offset = _varint(page, offset)
        most, least = ((self._usable - 12) * share // 255 - 23 for share in (64, 32))
        if size <= most:
            return page[offset : offset + size]
        local = least + (size - least) % (self._usable - 4)
        local = local if local <= most else least
        payload, number = page[offset : offset + local], _number(page, offset + local)
        visited = set()
        while len(payload) < size and number not in visited:
            page = self._page(number)
            if len(page) < self._usable or not any(page):
                break
            visited.add(number)
            payload += page[4:]
            number = _number(page, 0)
        self._accounted_for |= visited
        return payload[:size]


def _values(payload: bytes) -> Iterator[Value]:
    """Decodes a row: a header with a type code for each value, and then the values."""
    header_bytes, position = _varint(payload, 0)
    start = header_bytes
    while position < header_bytes:
        code, position = _varint(payload, position)
        size = _VALUE_BYTES[code] if code < 12 else (code - 12) // 2
        data, start = payload[start : start + size], start + size
        if len(data) < size:
            return
        if code >= 12:
            yield data.decode(errors="replace")
        elif code == 7:
            yield struct.unpack(">d", data)[0]
        elif size:
            yield int.from_bytes(data, signed=True)
        else:
            yield {0: None, 8: 0, 9: 1}[code]


def _varint(data: bytes, offset: int) -> tuple[int, int]:
    """Returns a number that is written in groups of seven bits, and the offset after it."""
    value = 0
    for position in range(offset, offset + 8):
        value = value << 7 | data[position] & 0x7F
        if data[position] < 0x80:
            break
    return value, position + 1


def _number(data: bytes, offset: int, size: int = 4) -> int:
    return int.from_bytes(data[offset : offset + size])
