"""Writes the file form of perf.data from a listing, for what this machine cannot record.

Numbers are hexadecimal. Each line is one of:

    event TYPE CONFIG BRANCH-FILTER [NAME]      a filter of - asks for no branch records
    map PID ADDRESS OFFSET INODE PATH           executable, of 16 pages
    build MODE ID PATH [PADDING]                an entry of the list of build IDs
    sample EVENT PID IP [FRAME]... [FROM/TO]... EVENT counts from 0
    record TYPE [WORD]...                       any other record
"""

import struct
import sys

MMAP2, SAMPLE, USER = 10, 9, 2
IP, TID, CALLCHAIN, BRANCH_STACK, IDENTIFIER = 1, 2, 1 << 5, 1 << 11, 1 << 16
HARDWARE_INDEX = 1 << 17
BUILD_IDS, EVENT_NAMES = 1 << 2, 1 << 12
HEADER_SIZE, ATTRIBUTES_SIZE = 104, 112


def words(*values: int) -> bytes:
    return b"".join(value.to_bytes(8, "little") for value in values)


def padded(text: str) -> bytes:
    return text.encode() + bytes(8 - len(text) % 8)


def record(kind: int, body: bytes, mode: int = USER) -> bytes:
    return struct.pack("<IHH", kind, mode, 8 + len(body)) + body


class Listing:
    def __init__(self) -> None:
        self.attributes: list[bytes] = []
        self.filters: list[int | None] = []
        self.names: list[bytes] = []
        self.data = bytearray()
        self.builds = b""

    def event(self, kind: str, config: str, branches: str, name: str = "") -> None:
        branch_filter = None if branches == "-" else int(branches, 16)
        fields = IDENTIFIER | IP | TID | CALLCHAIN | (0 if branch_filter is None else BRANCH_STACK)
        attributes = struct.pack("<II", int(kind, 16), ATTRIBUTES_SIZE)
        attributes += words(
            int(config, 16), 1, fields, 0, 0, 0, 0, 0, branch_filter or 0, 0, 0, 0, 0
        )
        if name:
            sizes = struct.pack("<II", 1, len(padded(name)))
            self.names.append(attributes + sizes + padded(name) + words(len(self.attributes) + 1))
        self.attributes.append(attributes)
        self.filters.append(branch_filter)

    def map(self, pid: str, address: str, offset: str, inode: str, path: str) -> None:
        body = words(
            int(pid, 16), int(address, 16), 1 << 16, int(offset, 16), 0, int(inode, 16), 0, 5
        )
        self.data += record(MMAP2, body + padded(path))

    def build(self, mode: str, build_id: str, path: str, padding: str = "0") -> None:
        body = bytes(4) + bytes.fromhex(build_id).ljust(24, b"\0") + padded(path)
        self.builds += record(0, body, int(mode, 16)) + bytes(int(padding, 16))

    def sample(self, event: str, pid: str, ip: str, *rest: str) -> None:
        frames = [int(word, 16) for word in rest if "/" not in word]
        branches = [[int(end, 16) for end in word.split("/")[:2]] for word in rest if "/" in word]
        body = words(int(event) + 1, int(ip, 16), int(pid, 16), len(frames), *frames)
        branch_filter = self.filters[int(event)]
        if branch_filter is not None:
            body += words(len(branches), *([0] if branch_filter & HARDWARE_INDEX else []))
            body += b"".join(words(*ends, 0) for ends in branches)
        self.data += record(SAMPLE, body)

    def record(self, kind: str, *values: str) -> None:
        self.data += record(int(kind, 16), words(*(int(value, 16) for value in values)))

    def assemble(self) -> bytes:
        count = len(self.attributes)
        ids = words(*range(1, count + 1))
        events = b"".join(
            each + words(HEADER_SIZE + 8 * i, 8) for i, each in enumerate(self.attributes)
        )
        names = struct.pack("<II", len(self.names), ATTRIBUTES_SIZE) + b"".join(self.names)
        data_at = HEADER_SIZE + len(ids) + len(events)
        builds_at = data_at + len(self.data) + 32
        header = b"PERFILE2" + words(
            HEADER_SIZE, ATTRIBUTES_SIZE + 16, HEADER_SIZE + len(ids), len(events)
        )
        header += words(data_at, len(self.data), 0, 0, BUILD_IDS | EVENT_NAMES, 0, 0, 0)
        features = words(builds_at, len(self.builds), builds_at + len(self.builds), len(names))
        return header + ids + events + self.data + features + self.builds + names


listing = Listing()
for line in sys.stdin:
    command, *arguments = line.split()
    getattr(listing, command)(*arguments)
sys.stdout.buffer.write(listing.assemble())
