"""Starts an interpreter, and saves it as a module that begins where that start ended."""

import gzip
import struct
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from wasmtime import Func, FuncType, Instance, Memory, Module, Store

MEMORY_SECTION, DATA_SECTION, DATA_COUNT_SECTION = 5, 11, 12
PAGE = 1 << 16
BAD_DESCRIPTOR, NO_SUCH_FILE, NOT_SUPPORTED, IS_A_PIPE = 8, 44, 52, 70
ROOT = 3


class World:
    """As little of WASI as a start needs. No clock or chance, so that every build is the same."""

    def __init__(self, module: Module, store: Store) -> None:
        self.store = store
        imports = []
        for wanted in module.imports:
            assert isinstance(wanted.type, FuncType)
            imports.append(Func(store, wanted.type, partial(self.call, wanted.name or "")))
        self.exports = Instance(store, module, imports).exports(store)
        memory = self.exports["memory"]
        assert isinstance(memory, Memory)
        self.memory = memory

    def run(self, name: str) -> None:
        function = self.exports[name]
        assert isinstance(function, Func)
        function(self.store)

    def read(self, start: int, length: int) -> bytes:
        return bytes(self.memory.read(self.store, start, start + length))

    def call(self, name: str, *arguments: int) -> int:
        writes: list[tuple[int, bytes]] = []
        match name, arguments:
            case (("fail" | "proc_exit"), _):
                sys.exit(f"the start failed: {self.read(*arguments) if name == 'fail' else ''!r}")
            case "fd_write", (_, vectors, count, total):
                spans = struct.iter_unpack("<II", self.read(vectors, 8 * count))
                written = sys.stderr.buffer.write(b"".join(self.read(*span) for span in spans))
                writes = [(total, struct.pack("<I", written))]
            case (("args_sizes_get" | "environ_sizes_get"), places):
                writes = [(place, bytes(4)) for place in places]
            case (("clock_time_get" | "clock_res_get"), (*_, result)):
                writes = [(result, struct.pack("<Q", 1))]
            case "random_get", (result, length):
                writes = [(result, bytes(length))]
            case "fd_fdstat_get", (_, result):
                writes = [(result, bytes(24))]
            case "fd_filestat_get", (_, result):
                writes = [(result, bytes(64))]
            case "fd_prestat_get", (fd, result) if fd == ROOT:
                writes = [(result, struct.pack("<II", 0, 1))]
            case "fd_prestat_dir_name", (_, result, _):
                writes = [(result, b"/")]
            case "fd_prestat_get", _:
                return BAD_DESCRIPTOR
            case (("fd_seek" | "fd_tell"), _):
                return IS_A_PIPE
            case _:
                return NO_SUCH_FILE if name.startswith("path_") else NOT_SUPPORTED
        for place, data in writes:
            self.memory.write(self.store, data, place)
        return 0


def leb(number: int) -> bytes:
    """A padded form, which is the same signed or unsigned."""
    return bytes(number >> shift & 0x7F | 0x80 * (shift < 28) for shift in range(0, 35, 7))


def sections(wasm: bytes) -> Iterator[tuple[int, bytes]]:
    position = 8
    while position < len(wasm):
        kind, length, shift = wasm[position], 0, 0
        while shift == 0 or wasm[position] & 0x80:
            position += 1
            length, shift = length | (wasm[position] & 0x7F) << shift, shift + 7
        yield kind, wasm[position + 1 : position + 1 + length]
        position += 1 + length


def snapshot(wasm: bytes) -> bytes:
    """Memory is all the state: the one global is the stack pointer, which is back at the top."""
    store = Store()
    world = World(Module(store.engine, wasm), store)
    world.run("_initialize")
    world.run("warm_up")
    memory = world.read(0, world.memory.data_len(store))
    stack = 16 << 20
    image = memory[stack:].rstrip(b"\0")
    changed = {
        MEMORY_SECTION: b"\1\0" + leb(len(memory) // PAGE),
        DATA_SECTION: b"\1\0\x41" + leb(stack) + b"\x0b" + leb(len(image)) + image,
        DATA_COUNT_SECTION: b"\1",
    }
    kept = ((kind, changed.get(kind, body)) for kind, body in sections(wasm) if kind != 0)
    return wasm[:8] + b"".join(bytes([kind]) + leb(len(body)) + body for kind, body in kept)


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    target.write_bytes(gzip.compress(snapshot(source.read_bytes()), mtime=0))
