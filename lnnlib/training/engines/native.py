"""Compile a program to machine code, with LLVM."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from lnnlib.training.engines.loops import SHORT
from lnnlib.training.engines.program import Index, Statement, walk

# Its calls release the GIL. It takes the memory, the table, and the blocks' length and number.
Function = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 2, *[ctypes.c_int64] * 2)


@cache
def processor() -> tuple[str, str]:
    """Its name and its features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def vector_bytes() -> int:
    features = processor()[1] + ","
    return 64 if "+avx512f," in features else 32 if "+avx," in features else 16


def compile(statements: list[Statement], block: Any) -> Callable[[Any, Any], None]:
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(name, features, opt=2, jit=True)
    module = llvm.parse_assembly(_Writer(statements, block).text)
    passes = llvm.create_new_module_pass_manager()  # the usual ones take long, and add nothing
    passes.add_sroa_pass()
    passes.add_loop_rotate_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    engine = llvm.create_mcjit_compiler(module, machine)
    function = Function(engine.get_function_address("run"))

    def run(memory: Any, table: Any, _owner_of_the_code: Any = engine) -> None:
        function(memory.ctypes.data, table.ctypes.data, memory.strides[0], len(memory))

    return run


class _Writer:
    """The program as LLVM's assembly. A variable that changes lives on the stack at first."""

    def __init__(self, statements: list[Statement], block: Any) -> None:
        self.dtype, self.numbers = np.dtype(block.dtype), count()
        self.runs, self.lanes = block.lanes, block.lanes * (SHORT if block.lengthwise else 1)
        self.real = "double" if block.dtype == "float64" else "float"
        self.kind = self.vector(self.lanes)
        self.suffix = f"v{self.lanes}f{8 * self.dtype.itemsize}"
        self.changing = {one[1] for one in walk(statements) if one[0] == "copy"}
        self.lines = [f"%{name} = alloca {self.kind}" for name in sorted(self.changing)]
        self.lines += [f"%{one[1]}.at = alloca i64" for one in walk(statements) if one[0] == "loop"]
        self.loops: list[str] = []
        self.orders: dict[str, Any] = {}  # how each vector was spread from what was loaded
        self.bases: dict[Any, str] = {}
        for statement in walk(statements):
            self.write(*statement)
        body = "\n".join(self.lines)
        # Unless the stack is aligned, a vector that is put aside there may lie across cache lines.
        self.text = f"""
            declare {self.kind} @llvm.fabs.{self.suffix}({self.kind})
            declare {self.kind} @llvm.sqrt.{self.suffix}({self.kind})
            define void @block(ptr noalias %memory, ptr noalias %table)
              noinline alignstack(64) "prefer-vector-width"="512" {{ {body} ret void }}
            define void @run(ptr %first, ptr %table, i64 %length, i64 %blocks) {{
              begin: br label %turn
              turn:
                %done = phi i64 [0, %begin], [%next, %turn]
                %skip = mul i64 %done, %length
                %memory = getelementptr i8, ptr %first, i64 %skip
                call void @block(ptr %memory, ptr %table)
                %next = add i64 %done, 1
                %more = icmp slt i64 %next, %blocks
                br i1 %more, label %turn, label %end
              end: ret void
            }}"""

    def write(self, *statement: Any) -> None:
        kind, say = self.kind, self.lines.append
        match statement:
            case "add" | "sub" | "mul" | "div" as operation, name, a, b:
                self.define(name, f"f{operation} {kind} {self.value(a)}, {self.value(b)}")
            case "abs" | "sqrt" as operation, name, a:
                function = f"@llvm.{operation.replace('abs', 'fabs')}.{self.suffix}"
                self.define(name, f"call {kind} {function}({kind} {self.value(a)})")
            case "choose", name, a, b, x, y:
                choices = f"{kind} {self.value(x)}, {kind} {self.value(y)}"
                self.define(name, f"select {self.less(a, b)}, {choices}")
            case "copy", name, a:
                say(f"store {kind} {self.value(a)}, ptr %{name}")
            case "fold", name, a:
                total = self.value(a)
                for half in 4, 2, 1:
                    order = [lane ^ half * self.runs for lane in range(self.lanes)]
                    other = self.new(self.shuffle(self.kind, total, order))
                    total = self.new(f"fadd {kind} {total}, {other}")
                self.define(name, f"bitcast {kind} {total} to {kind}")
            case "turn", name, a, back:
                own, source, lanes = self.orders.get(a) or (kind, self.value(a), range(self.lanes))
                turned = np.reshape(lanes, (self.runs, -1) if back else (-1, self.runs)).T
                self.define(name, self.shuffle(own, source, turned.ravel().tolist()))
            case "load", name, index:
                self.load(name, self.places("%memory", index, self.runs), self.runs)
            case "store", a, index:
                for piece, (length, at) in enumerate(self.places("%memory", index, self.runs)):
                    part, first = self.value(a), piece * self.runs
                    if length != self.lanes:
                        part = self.new(self.shuffle(kind, part, range(first, first + self.runs)))
                    say(f"store {self.vector(length)} {part}, ptr {at}, align 4")
            case "whole", name, index:
                whole = self.new(f"load i32, ptr {self.address('i32', '%table', index)}")
                say(f"%{name} = sext i32 {whole} to i64")
            case "real", name, start, index:
                first = self.address("i32", "%table", start)
                self.load(name, self.places(first, index, 1), 1)
            case "loop", name, times, _:
                self.loops.append(name)
                times = self.whole(times)
                say(f"store i64 0, ptr %{name}.at br label %{name}.test {name}.test:")
                say(f"%{name} = load i64, ptr %{name}.at")
                self.leave_unless(self.new(f"icmp slt i64 %{name}, {times}"))
            case "end", name:
                say(f"store i64 {self.new(f'add nsw i64 %{name}, 1')}, ptr %{name}.at")
                say(f"br label %{name}.test {self.loops.pop()}.end:")
                self.bases = {}
            case "leave", a, b, when:
                bits = self.new(f"bitcast {self.less(a, b)} to i{self.lanes}")
                self.leave_unless(
                    self.new(f"icmp {'eq' if when else 'ne'} i{self.lanes} {bits}, 0")
                )

    def new(self, instruction: str) -> str:
        self.lines.append(f"{(name := f'%t{next(self.numbers)}')} = {instruction}")
        return name

    def define(self, name: str, instruction: str) -> None:
        if name in self.changing:
            self.lines.append(f"store {self.kind} {self.new(instruction)}, ptr %{name}")
        else:
            self.lines.append(f"%{name} = {instruction}")

    def value(self, value: Any) -> str:
        if isinstance(value, str):
            return (
                self.new(f"load {self.kind}, ptr %{value}")
                if value in self.changing
                else f"%{value}"
            )
        bits = f"0x{struct.pack('>d', self.dtype.type(value)).hex()}"
        return f"splat ({self.real} {bits})"

    def vector(self, length: int) -> str:
        return f"<{length} x {self.real}>"

    def places(self, array: str, index: Index, runs: int) -> list[tuple[int, str]]:
        """The length and address of each piece of a vector: it lies whole, or in single entries."""
        stride = sum(factor for name, factor in index.terms if name == "lane")
        index = Index(tuple(term for term in index.terms if term[0] != "lane"), index.constant)
        starts = [index + stride * lane for lane in range(SHORT if stride > 1 else 1)]
        length = runs * SHORT if stride == 1 else runs
        return [(length, self.address(self.vector(runs), array, start)) for start in starts]

    def load(self, name: str, places: list[tuple[int, str]], runs: int) -> None:
        """Join the pieces. A lone entry stands for all eight, and a lone run for all the runs."""
        length = places[0][0]
        pieces = [self.new(f"load {self.vector(length)}, ptr {at}, align 4") for _, at in places]
        while len(pieces) > 1:
            kind, length = self.vector(length), 2 * length
            pairs = zip(pieces[::2], pieces[1::2], strict=True)
            pieces = [self.new(self.shuffle(kind, a, range(length), b)) for a, b in pairs]
        order = [lane * runs // self.runs % length for lane in range(self.lanes)]
        self.orders[name] = self.vector(length), pieces[0], order
        self.define(name, self.shuffle(*self.orders[name]))

    def shuffle(self, kind: str, first: str, lanes: Sequence[int], second: str = "poison") -> str:
        order = f"<{len(lanes)} x i32> <{', '.join(f'i32 {lane}' for lane in lanes)}>"
        return f"shufflevector {kind} {first}, {kind} {second}, {order}"

    def whole(self, index: Index) -> str:
        total = str(index.constant)
        for name, factor in index.terms:
            term = f"%{name}" if factor == 1 else self.new(f"mul nsw i64 %{name}, {factor}")
            total = term if total == "0" else self.new(f"add nsw i64 {term}, {total}")
        return total

    def address(self, kind: str, array: str, index: Index) -> str:
        """Neighbours share the part that varies, which leaves LLVM much less to do."""
        if (key := (array, index.terms)) not in self.bases:
            varying = self.whole(Index(index.terms))
            self.bases[key] = self.new(f"getelementptr {kind}, ptr {array}, i64 {varying}")
        return self.new(f"getelementptr {kind}, ptr {self.bases[key]}, i64 {index.constant}")

    def less(self, a: Any, b: Any) -> str:
        mask = self.new(f"fcmp olt {self.kind} {self.value(a)}, {self.value(b)}")
        return f"<{self.lanes} x i1> {mask}"

    def leave_unless(self, condition: str) -> None:
        label = f"on{next(self.numbers)}"
        self.lines.append(
            f"br i1 {condition}, label %{label}, label %{self.loops[-1]}.end {label}:"
        )
