"""Turns a listing into pprof's protocol buffer. Numbers may be hexadecimal, and "-" is no string.

type TYPE UNIT
period TYPE UNIT NUMBER
mapping ID START LIMIT OFFSET PATH BUILD-ID
function ID NAME SYMBOL FILE FIRST-LINE
location ID MAPPING ADDRESS [FUNCTION:LINE...]
sample VALUE[,VALUE...] [LOCATION...]
"""

import sys

strings = {"": 0}


def varint(value: int) -> bytes:
    value %= 1 << 64
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + varint(value >> 7)


def nested(field: int, contents: bytes) -> bytes:
    return varint(field << 3 | 2) + varint(len(contents)) + contents


def numbers(kinds: str, words: list[str]) -> bytes:
    """A message whose fields, from 1 on, are numbers (n) and strings (s)."""
    values = [
        int(word, 0) if kind == "n" else strings.setdefault(word.strip("-"), len(strings))
        for kind, word in zip(kinds, words, strict=False)
    ]
    return b"".join(varint(field << 3) + varint(value) for field, value in enumerate(values, 1))


def packed(field: int, words: list[str]) -> bytes:
    return nested(field, b"".join(varint(int(word, 0)) for word in words))


def encode(kind: str, *fields: str) -> bytes:
    words = list(fields)
    if kind == "period":
        return nested(11, numbers("ss", words)) + varint(12 << 3) + varint(int(words[2]))
    if kind == "sample":
        return nested(2, packed(1, words[1:]) + packed(2, words[0].split(",")))
    if kind == "location":
        lines = b"".join(nested(4, numbers("nn", line.split(":"))) for line in words[3:])
        return nested(4, numbers("nnn", words) + lines)
    field, kinds = {"type": (1, "ss"), "mapping": (3, "nnnnss"), "function": (5, "nsssn")}[kind]
    return nested(field, numbers(kinds, words))


body = b"".join(encode(*line.split()) for line in sys.stdin if line.strip())
sys.stdout.buffer.write(body + b"".join(nested(6, string.encode()) for string in strings))
