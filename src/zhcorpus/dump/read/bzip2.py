"""Reading a bzip2 file from any place in it, single-stream or multistream, with no index.

bzip2's blocks are independent of each other, but a block may start at any bit. It starts with a 48-bit mark, which we
search for. To decompress one block, we put a stream's header before its bits and an end mark after them.

`indexed_bzip2` does the decompressing, because it is several times as fast as Python's `bz2`. It checks each block's
checksum too.
"""

import io
import mmap
from collections.abc import Iterator
from itertools import islice, tee
from pathlib import Path

import indexed_bzip2
from ahocorasick_rs import BytesAhoCorasick

MAX_BLOCK_BYTES = 16_000_000  # a block of text holds 0.9 MB; only long runs of one byte expand further
_BLOCK_MARK, _END_MARK = 0x314159265359, 0x177245385090
_MAX_PACKED_BITS = 8 * 1_500_000
_WINDOW = 1 << 19
# A block's data may look like a mark by chance, as happens in about one dump of 5,000. We allow this many in a block.
_CHANCE_MARKS = 2
# Whichever bit a mark starts at, it fills five whole bytes. We search for those bytes at each of the eight shifts.
_SHIFTED = [(mark, shift) for mark in (_BLOCK_MARK, _END_MARK) for shift in range(8)]
_SEARCH = BytesAhoCorasick([(mark << (8 - shift)).to_bytes(7)[1:6] for mark, shift in _SHIFTED])


class BadBzip2(OSError):
    pass


def blocks(path: Path, start: int = 0) -> Iterator[tuple[int, bytes]]:
    """Each block that starts at byte `start` or later: the byte where it starts, and its content.

    From the first good block on, each block must start just where the one before it ends. Damage before that first
    block is reported by the reader of the range that holds it.
    """
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        expected = 32 if start == 0 else None  # the bit where the next mark must be; a stream's header has 32
        marks = _marks(data, start)
        while found := next(marks, None):
            bit, mark = found
            if expected is not None and bit > expected:
                raise _damaged(expected)
            if mark == _BLOCK_MARK and expected in (bit, None):
                marks, ahead = tee(marks)
                ends = [end for end, _ in islice(ahead, _CHANCE_MARKS + 1)]
                if block := _first_block(data, bit, ends):
                    expected, content = block
                    yield bit // 8, content
                elif expected is not None:
                    raise _damaged(bit) if ends else EOFError()
            elif bit == expected:
                # A stream ends with its end mark, a 32-bit checksum, and padding to a whole byte.
                after = (bit + 48 + 32 + 7) // 8
                if after == len(data):
                    return
                if after < len(data) and data[after : after + 3] != b"BZh":
                    raise _damaged(after * 8)
                expected = (after + 4) * 8
        if expected is not None:
            raise EOFError


def _damaged(bit: int) -> BadBzip2:
    return BadBzip2(f"bad bzip2 data near byte {bit // 8:,}")


def _bits(data: mmap.mmap, start: int, end: int) -> int:
    return (int.from_bytes(data[start // 8 : (end + 7) // 8]) >> (-end % 8)) & ((1 << (end - start)) - 1)


def _marks(data: mmap.mmap, start: int) -> Iterator[tuple[int, int]]:
    """Yield the position in bits, and the value, of every mark from byte `start` on."""
    for offset in range(start, len(data), _WINDOW):
        window = data[offset + 1 : offset + _WINDOW + 5]
        for needle, at, _ in _SEARCH.find_matches_as_indexes(window, overlapping=True):
            mark, shift = _SHIFTED[needle]
            bit = (offset + at) * 8 + shift
            if _bits(data, bit, bit + 48) == mark:
                yield bit, mark


def _first_block(data: mmap.mmap, start: int, ends: list[int]) -> tuple[int, bytes] | None:
    """Try each of `ends` as the block's end, since a mark may be there by chance. Return its end and content."""
    for end in (end for end in ends if start + 80 < end < start + _MAX_PACKED_BITS):
        # A stream ends with the end mark and a checksum. For a stream of one block, that is the block's own checksum.
        block_checksum = _bits(data, start + 48, start + 80)
        stream = _bits(data, start, end) << 80 | _END_MARK << 32 | block_checksum
        length = end - start + 80
        packed = b"BZh9" + (stream << (-length % 8)).to_bytes((length + 7) // 8)
        try:
            with indexed_bzip2.open(io.BytesIO(packed), parallelization=1) as file:
                content = file.read(MAX_BLOCK_BYTES + 1)
        except (RuntimeError, ValueError):
            continue
        if len(content) > MAX_BLOCK_BYTES:
            raise BadBzip2(f"a block at byte {start // 8:,} expands past the limit of {MAX_BLOCK_BYTES:,} bytes")
        return end, content
    return None
