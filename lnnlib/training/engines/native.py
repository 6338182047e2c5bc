"""Compile a program to machine code, with LLVM."""

import ctypes
import struct
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as llvm
import numpy as np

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
    features = processor()[1].split(",")
    return 64 if "+avx512f" in features else 32 if "+avx" in features else 16


def compile(statements: list[Statement], block: Any) -> Callable[[Any, Any], None]:
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(name, features, opt=2, jit=True)
    module = llvm.parse_assembly(_Writer(statements, block.dtype, block.lanes).text)
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.slp_vectorization, options.loop_vectorization, options.loop_unrolling = (
        True,
        False,
        False,
    )
    builder = llvm.create_pass_builder(machine, options)
    if block.lengthwise:  # LLVM finds the vectors
        passes = builder.getModulePassManager()
    else:  # these few passes take half the time
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_loop_rotate_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
    passes.run(module, builder)
    engine = llvm.create_mcjit_compiler(module, machine)
    function = Function(engine.get_function_address("run"))

    def run(memory: Any, table: Any, _owner_of_the_code: Any = engine) -> None:
        function(memory.ctypes.data, table.ctypes.data, memory.strides[0], len(memory))

    return run


class _Writer:
    """The program as LLVM's assembly. A variable that changes lives on the stack at first."""

    def __init__(self, statements: list[Statement], dtype: str, lanes: int) -> None:
        self.dtype, self.lanes, self.numbers = np.dtype(dtype), lanes, count()
        self.real = "double" if dtype == "float64" else "float"
        self.kind, self.suffix = f"<{lanes} x {self.real}>", f"v{lanes}f{8 * self.dtype.itemsize}"
        if lanes == 1:
            self.kind, self.suffix = self.real, self.suffix.removeprefix("v1")
        self.changing = {one[1] for one in walk(statements) if one[0] == "copy"}
        self.lines = [f"%{name} = alloca {self.kind}" for name in sorted(self.changing)]
        self.lines += [f"%{one[1]}.at = alloca i64" for one in walk(statements) if one[0] == "loop"]
        self.loops: list[str] = []
        for statement in walk(statements):
            self.write(*statement)
        body = "\n".join(self.lines)
        self.text = f"""
            declare {self.kind} @llvm.fabs.{self.suffix}({self.kind})
            declare {self.kind} @llvm.sqrt.{self.suffix}({self.kind})
            define void @block(ptr noalias %memory, ptr noalias %table)
              noinline "prefer-vector-width"="512" {{ {body} ret void }}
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
            case "load", name, index:
                self.define(name, f"load {kind}, ptr {self.address(kind, 'memory', index)}")
            case "store", a, index:
                say(f"store {kind} {self.value(a)}, ptr {self.address(kind, 'memory', index)}")
            case "whole", name, index:
                whole = self.new(f"load i32, ptr {self.address('i32', 'table', index)}")
                say(f"%{name} = sext i32 {whole} to i64")
            case "float", name, index:
                real = self.new(f"sitofp i64 {self.whole(index)} to {self.real}")
                self.define(name, self.splat(real))
            case "loop", name, times, _:
                self.loops.append(name)
                times = self.whole(times)
                say(f"store i64 0, ptr %{name}.at br label %{name}.test {name}.test:")
                say(f"%{name} = load i64, ptr %{name}.at")
                self.leave_unless(self.new(f"icmp slt i64 %{name}, {times}"))
            case "end", name:
                say(f"store i64 {self.new(f'add nsw i64 %{name}, 1')}, ptr %{name}.at")
                say(f"br label %{name}.test {self.loops.pop()}.end:")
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
        return bits if self.lanes == 1 else f"splat ({self.real} {bits})"

    def splat(self, real: str) -> str:
        vector = f"<{self.lanes} x {self.real}>"
        one = self.new(f"insertelement {vector} poison, {self.real} {real}, i32 0")
        every = f"<{self.lanes} x i32> zeroinitializer"
        spread = self.new(f"shufflevector {vector} {one}, {vector} poison, {every}")
        return f"bitcast {vector} {spread} to {self.kind}"

    def whole(self, index: Index) -> str:
        total = "0"
        for name, factor in index.terms:
            total = self.new(f"add nsw i64 {total}, {self.new(f'mul nsw i64 %{name}, {factor}')}")
        return self.new(f"add nsw i64 {total}, {index.constant}")

    def address(self, kind: str, array: str, index: Index) -> str:
        return self.new(f"getelementptr inbounds {kind}, ptr %{array}, i64 {self.whole(index)}")

    def less(self, a: Any, b: Any) -> str:
        mask = self.new(f"fcmp olt {self.kind} {self.value(a)}, {self.value(b)}")
        return f"i1 {mask}" if self.lanes == 1 else f"<{self.lanes} x i1> {mask}"

    def leave_unless(self, condition: str) -> None:
        label = f"on{next(self.numbers)}"
        self.lines.append(
            f"br i1 {condition}, label %{label}, label %{self.loops[-1]}.end {label}:"
        )
