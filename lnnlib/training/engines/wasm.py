"""Compile a program to WebAssembly with 128-bit SIMD, for the page, where there is no LLVM.

The opcodes and the module's layout are those of the WebAssembly 2.0 specification, section 5.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lnnlib.training.engines.program import Index, Statement, walk

BLOCK, LOOP, END, BRANCH, BRANCH_IF, GET, SET, LOAD = 0x02, 0x03, 0x0B, 0x0C, 0x0D, 0x20, 0x21, 0x28
CONSTANT, IS_ZERO, AT_LEAST, ADD, MULTIPLY, EMPTY = 0x41, 0x45, 0x4E, 0x6A, 0x6C, 0x40
I32, V128, SIMD = 0x7F, 0x7B, 0xFD
VECTOR = {"load": 0, "store": 11, "constant": 12, "select": 82, "any": 83}
ARITHMETIC = "abs", "sqrt", "add", "sub", "mul", "div", "less", "load_splat"
OPCODES = {
    "float32": VECTOR | dict(zip(ARITHMETIC, (224, 227, 228, 229, 230, 231, 67, 9), strict=True)),
    "float64": VECTOR | dict(zip(ARITHMETIC, (236, 239, 240, 241, 242, 243, 73, 10), strict=True)),
}

# Every module shares one memory. A call copies its blocks and its table in, and the blocks back.
LOADER = """
const memory = new WebAssembly.Memory({ initial: 1 });
return (code) => {
  const module = new WebAssembly.Module(code);
  const { block } = new WebAssembly.Instance(module, { m: { m: memory } }).exports;
  return (numbers, table, blocks) => {
    const lacking = numbers.length + table.length - memory.buffer.byteLength;
    if (lacking > 0) memory.grow(Math.ceil(lacking / 65536));
    const bytes = new Uint8Array(memory.buffer);
    bytes.set(numbers);
    bytes.set(table, numbers.length);
    for (let at = 0; at < blocks; at++) block(at * (numbers.length / blocks), numbers.length);
    numbers.set(bytes.subarray(0, numbers.length));
  };
};
"""


def vector_bytes() -> int:
    return 16


def compile(statements: list[Statement], block: Any) -> Callable[[Any, Any], None]:
    return load(module(statements, block.dtype))


def load(code: bytes) -> Callable[[Any, Any], None]:
    from pyodide.ffi import create_proxy, to_js

    function = _loader()(to_js(code))

    def run(memory: Any, table: Any) -> None:
        proxies = [create_proxy(array.reshape(-1).view(np.uint8)) for array in (memory, table)]
        views = [proxy.getBuffer() for proxy in proxies]
        try:
            function(*(view.data for view in views), len(memory))
        finally:
            for proxy, view in zip(proxies, views, strict=True):
                view.release()
                proxy.destroy()

    return run


@cache
def _loader() -> Any:
    from js import Function

    return Function.new(LOADER)()


def module(statements: list[Statement], dtype: str) -> bytes:
    """A module that imports a memory, and exports `block(address, table's address)`."""
    sections = {
        1: bytes([0x60, 2, I32, I32, 0]),  # the function's type
        2: _sized(b"m") + _sized(b"m") + bytes([2, 0, 1]),  # the imported memory
        3: bytes([0]),  # the function
        7: _sized(b"block") + bytes([0, 0]),  # its name
        10: _sized(_Writer(statements, dtype).body),
    }
    parts = (bytes([number]) + _sized(b"\1" + entry) for number, entry in sections.items())
    return b"\0asm\1\0\0\0" + b"".join(parts)


class _Writer:
    def __init__(self, statements: list[Statement], dtype: str) -> None:
        self.dtype, self.code = dtype, bytearray()
        wholes = [one[1] for one in walk(statements) if one[0] in ("whole", "loop")]
        self.locals: dict[str, int] = defaultdict(lambda: len(self.locals))
        self.locals |= {name: at for at, name in enumerate(["memory", "table", *wholes])}
        for statement in walk(statements):
            self.write(*statement)
        counts = _number(len(wholes)), _number(len(self.locals) - len(wholes) - 2)
        self.body = bytes([2, *counts[0], I32, *counts[1], V128, *self.code, END])

    def write(self, *statement: Any) -> None:
        match statement:
            case "loop", name, times, _:
                self.say(CONSTANT, 0, SET, *self.local(name), BLOCK, EMPTY, LOOP, EMPTY)
                self.push(name, times)
                self.say(AT_LEAST, BRANCH_IF, 1)
                return
            case "end", name:
                self.push(Index(((name, 1),), 1))
                self.say(SET, *self.local(name), BRANCH, 0, END, END)
                return
            case "leave", a, b, when:
                self.push(a, b)
                self.say(*self.simd("less"), *self.simd("any"), *[IS_ZERO] * (not when))
                self.say(BRANCH_IF, 1)
                return
            case "store", value, index:
                offset = self.address("memory", index * 16)
                self.push(value)
                self.say(*self.simd("store"), 4, *offset)
                return
            case "load", _, index:
                self.say(*self.simd("load"), 4, *self.address("memory", index * 16))
            case "whole", _, index:
                self.say(LOAD, 2, *self.address("table", index * 4))
            case "real", _, start, index:
                index = start + index * (np.dtype(self.dtype).itemsize // 4)
                self.say(*self.simd("load_splat"), 2, *self.address("table", index * 4))
            case "choose", _, a, b, x, y:
                self.push(x, y, a, b)
                self.say(*self.simd("less"), *self.simd("select"))
            case operation, _, *values:
                self.push(*values)
                self.say(*(b"" if operation == "copy" else self.simd(operation)))
        self.say(SET, *self.local(statement[1]))

    def say(self, *code: int) -> None:
        self.code.extend(code)

    def push(self, *values: Any) -> None:
        for value in values:
            if isinstance(value, str):
                self.say(GET, *self.local(value))
            elif isinstance(value, Index):
                self.say(CONSTANT, *_number(value.constant))
                for name, factor in value.terms:
                    self.say(GET, *self.local(name), CONSTANT, *_number(factor), MULTIPLY, ADD)
            else:
                self.say(*self.simd("constant"), *np.full(4, value, self.dtype).tobytes()[:16])

    def address(self, array: str, index: Index) -> bytes:
        """Push the part that varies, and return the rest, which must not be negative."""
        offset = max(index.constant, 0)
        self.push(Index(((array, 1), *index.terms), index.constant - offset))
        return _number(offset)

    def local(self, name: str) -> bytes:
        return _number(self.locals[name])

    def simd(self, operation: str) -> bytes:
        return bytes([SIMD]) + _number(OPCODES[self.dtype][operation])


@cache
def _number(value: int) -> bytes:
    """Signed LEB128, which is also a valid unsigned one for a value that is not negative."""
    if -64 <= value < 64:
        return bytes([value & 127])
    return bytes([value & 127 | 128]) + _number(value >> 7)


def _sized(content: bytes) -> bytes:
    return _number(len(content)) + content
