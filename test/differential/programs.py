"""Whole random programs: types, functions, runs of them, and redefinitions between the runs.

They terminate because loops and recursion count, and a function calls only those that were written before it.
"""

import random
from collections.abc import Callable

import julia_types as types
import library
import marks
import risks
import statements
from expressions import expression, fresh
from julia_types import BOOL, INT, NOTHING, Closure, Field, Record, Type, Union
from scope import Chooser, Function, Place, Scope

ATOMS = [BOOL, BOOL, types.SYMBOL, types.STRING, types.CHAR, types.TYPE, types.TYPE, types.FUNCTION]
Focus = Callable[[Scope], str]


class Writer:
    def __init__(self, number: int, scale: int) -> None:
        self.scale = scale
        self.choose = Chooser(random.Random(number))
        self.text = ""
        self.functions: list[Function] = []
        self.globals: list[Place] = []
        self.constants: list[Place] = []

    def add(self, text: str) -> None:
        self.text += marks.statement(text)

    def scope(self, function: Function, *parameters: Place) -> Scope:
        older = self.functions[:self.functions.index(function)] if function in self.functions else self.functions
        return Scope(self.choose, function, list(older), statements.block, [*self.globals, *self.constants, *parameters])

    def literal(self, type: Type) -> str:
        return marks.value(fresh(Scope(self.choose, Function("", [], None), [], statements.block), type, 0), type.simplest)

    # ---- Types

    def choose_types(self) -> None:
        choose = self.choose
        others = choose.random.sample(types.INTEGERS[1:] + types.FLOATS + [types.FLOAT64] * 3, choose.between(1, 3))
        choose.numbers = list(dict.fromkeys([INT, *others]))
        choose.types = [*choose.numbers, *choose.random.sample(ATOMS, choose.pick([0, 1, 1]))]
        makers = [self.union, self.union, self.any_number, self.tuple, self.struct, self.struct, self.struct,
                  self.family, self.ref, self.vector, self.vector, self.vector, self.matrix, self.bulky, self.wide_union]
        for _ in range(choose.between(1, 4)):
            self.add_type(choose.pick(makers)())

    def add_type(self, type: Type) -> None:
        if all(type.name != other.name for other in self.choose.types):
            self.choose.types += [type] * 2

    def some_types(self, least: int, most: int) -> list[Type]:
        return [self.choose.pick(self.choose.types) for _ in range(self.choose.between(least, most))]

    def union(self) -> Type:
        members = [each for each in self.some_types(2, 5) if not isinstance(each, Union)] or [INT]
        members = list(dict.fromkeys(members))
        if len(members) == 1 or self.choose.chance(0.5):
            members = [NOTHING, *members[:self.choose.between(1, 3)]]
        return types.union(members, "Any" if self.choose.chance(0.25) else None)

    def wide_union(self) -> Type:
        """Around the number of members at which a union is no longer held unboxed."""
        others = self.choose.random.sample([*types.INTEGERS[1:], *types.FLOATS, BOOL, NOTHING], self.choose.between(4, 7))
        return types.union([INT, *others])

    def bulky(self) -> Type:
        return types.bulky_of(*self.some_types(2, 2))

    def any_number(self) -> Type:
        return types.union(self.choose.numbers, self.choose.pick(["Real", "Number"]), is_any_number=True)

    def tuple(self) -> Type:
        members = self.some_types(1, 4)
        is_named = all(member.is_concrete() for member in members) and self.choose.chance(0.3)
        return types.named_tuple_of(members) if is_named else types.tuple_of(members)

    def ref(self) -> Type:
        return types.ref_of(self.choose.pick(self.choose.types))

    def vector(self) -> Type:
        return types.vector_of(self.choose.pick(self.choose.types + self.choose.numbers * 2))

    def matrix(self) -> Type:
        return types.matrix_of(self.choose.pick(self.choose.types + self.choose.numbers * 4))

    def struct(self, parent: str = "Any") -> Record:
        choose = self.choose
        name, is_mutable = choose.name("S"), choose.chance(0.6)
        members = self.some_types(1 if parent == "Any" else 0, 4)
        fields = [Field(f".{letter}", member, is_mutable and choose.chance(0.9)) for letter, member in zip("abcd", members)]
        declared = [field.type.name for field in fields]
        head = full_name = name
        if fields and choose.chance(0.2):
            head, full_name, declared[0] = f"{name}{{T}}", f"{name}{{{declared[0]}}}", "T"
        link = types.union([NOTHING], f"Union{{Nothing, {full_name}}}")
        if is_mutable and choose.chance(0.2):
            fields.append(Field(".next", link, True))
            declared.append(f"Union{{Nothing, {head}}}")
        lines = "".join(f"    {'const ' * (is_mutable and not field.is_assignable)}{field.access[1:]}::{type}\n"
                        for field, type in zip(fields, declared))
        if fields and head == name and all(field.is_assignable for field in fields) and choose.chance(0.3):
            names = [field.access[1:] for field in fields]
            lines += f"    {name}({', '.join(names)}) = (s = new(); {''.join(f's.{each} = {each}; ' for each in names)}s)\n"
        self.add(f"{'mutable ' * is_mutable}struct {head} <: {parent}\n{lines}end")
        record = types.record(full_name, fields, f"{full_name}({', '.join(['%s'] * len(fields))})", is_mutable)
        link.members.append(record)
        return record

    def family(self) -> Type:
        name = self.choose.name("Family")
        self.add(f"abstract type {name} end")
        members = [self.struct(name) for _ in range(self.choose.between(2, 4))]
        self.choose.types.append(members[0])
        return types.union(members, name)

    # ---- Functions

    def declare_globals(self) -> None:
        for type in self.some_types(0, 2) if self.choose.chance(0.4) else []:
            is_constant = self.choose.chance(0.5)
            name = self.choose.name("C" if is_constant else "G")
            declared = f"const {name}" if is_constant else self.choose.pick([name, f"{name}::{type.name}"])
            self.add(f"{declared} = {self.literal(type)}")
            (self.constants if is_constant else self.globals).append(Place(name, type, not is_constant))

    def body(self, scope: Scope, size: int, focus: Focus | None = None) -> str:
        text = "".join(f"global {each.text}\n" for each in self.globals)
        for type in self.some_types(size // 3, size // 2):
            self.choose.fuel = 1
            text += marks.statement(statements.declaration(scope, type))
        for _ in range((1 if focus else self.choose.between(size // 3, size // 2)) * self.scale):
            self.choose.fuel = size + 2
            if focus:
                text += marks.statement(focus(scope))
                continue
            text += statements.block(scope, 1, statements.COMPOUND if self.choose.chance(size / 10) else statements.ALL)
        for callee in scope.callees:
            if scope.function.name == "main" and f"{callee.name}(" not in text:
                text += marks.statement(statements.function_statement(scope, callee))
        text += statements.observations(scope, scope.variables, 0.9 if size > 3 else 0.25)
        self.choose.fuel = 2
        return text + (expression(scope, scope.function.result) if scope.function.result else "nothing")

    def method(self, function: Function, declared: list[Type | None], size: int, focus: Focus | None = None) -> str:
        """`declared` has the type that the method asks of each argument, if any."""
        choose = self.choose
        parameters = [Place(choose.name("p"), narrow or wide, not isinstance(wide, Closure))
                      for narrow, wide in zip(declared, function.parameters)]
        names = [each.text + (f"::{type.name}" if type else "") for each, type in zip(parameters, declared)]
        hint = choose.pick(["", "", "@noinline ", "@noinline ", "@inline "])
        scope = self.scope(function, *parameters)
        scope.expects_errors = choose.chance(0.08)
        if "; " in function.call:
            head = f"{', '.join(names[:-1])}; key = {function.parameters[-1].simplest}"
            start = f"{parameters[-1].text} = key\n"
        else:
            head, start = ", ".join(f"@nospecialize({name})" if choose.chance(0.05) else name for name in names), ""
        return f"{hint}function {function.name}({head})\n{start}{self.body(scope, size, focus)}\nend"

    def signature(self) -> Function:
        choose = self.choose
        parameters, result = self.some_types(1, 3), choose.pick(choose.types)
        if choose.chance(0.4):
            result = choose.pick(parameters)
        if choose.chance(0.15):
            parameters.insert(0, types.closure_of(self.some_types(0, 1), choose.pick(choose.types)))
        elif choose.chance(0.1):
            result = types.closure_of(self.some_types(0, 1), choose.pick(choose.types))
        name, holes = choose.name("f"), ["%s"] * len(parameters)
        form = choose.pick([", ".join(holes)] * 6 + [f"{', '.join(holes[1:])}; key = %s", f"({', '.join(holes)},)..."])
        return Function(name, parameters, result, f"{name}({form})")

    def special_method(self, function: Function) -> str:
        declared = [self.choose.pick(each.members) if isinstance(each, Union) and self.choose.chance(0.8) else None
                    for each in function.parameters]
        return self.method(function, declared, 1)

    def define_function(self) -> None:
        function = self.signature()
        self.add(self.method(function, [None] * len(function.parameters), self.choose.between(1, 3)))
        if any(isinstance(each, Union) for each in function.parameters):
            for _ in range(self.choose.pick([0, 1, 2, 4])):
                self.add(self.special_method(function))
        self.functions.append(function)

    def define_recursion(self) -> None:
        """Each level passes on a value of its own making, and may use it again afterwards."""
        type, name = self.choose.pick(self.choose.types), self.choose.name("f")
        function = Function(name, [type], type, f"{name}({self.choose.between(1, 4)}, %s)")
        scope = self.scope(function, Place("depth", INT, False), Place("p", type))
        scope.repeats, self.choose.fuel = 4, 4
        start = "".join(f"global {each.text}\n" for each in self.globals)
        start += f"depth <= 0 && return {expression(scope, type, 1)}\n{statements.block(scope, 1)}"
        start += marks.statement(f"r = {name}(depth - 1, {expression(scope, type)})")
        scope.variables.append(Place("r", type))
        self.add(f"function {name}(depth, p)\n{start}{self.body(scope, 2)}\nend")
        self.functions.append(function)

    # ---- Running

    def redefinition(self) -> str | None:
        if self.constants and self.choose.chance(0.4):
            constant = self.choose.pick(self.constants)
            return f"const {constant.text} = {self.literal(constant.type)}"
        functions = [each for each in self.functions if each.call.count("%s") == each.call.count(",") + 1]
        return self.special_method(self.choose.pick(functions)) if functions else None

    def top_level_loop(self) -> str:
        """Its code must see a definition that it makes itself."""
        self.choose.fuel = 8
        scope = self.scope(Function("", [], None))
        text = "".join(f"global {each.text}\n" for each in self.globals)
        text += "".join(marks.statement(statements.declaration(scope)) for _ in range(2))
        inner = statements.in_loop(scope, 8, Place("turn", INT, False), index="turn")
        text += f"for turn in 1:8\n{statements.body(inner)}"
        if self.choose.chance(0.5) and (change := self.redefinition()):
            text += marks.statement(f"turn == {self.choose.between(2, 7)} && @eval {change}")
            text += marks.statement(statements.function_statement(inner) or "nothing")
            text += statements.observations(inner, inner.variables[-1:], 1)
        text += f"end\n{statements.observations(scope, scope.variables, 0.9)}"
        return f"try\n{text}catch e\nsee(e)\nend"

    def choose_focus(self) -> Focus | None:
        """The rule that `main` is built around, if any, after adding the types that it needs."""
        choose = self.choose
        focus = choose.pick([None] * 5 + [risks.generations] * 3 + [risks.shared_variable, risks.drift])
        if focus is risks.generations:
            self.add_type(choose.pick([self.ref(), *(types.vector_of(each) for each in (INT, choose.pick(choose.numbers)))]))
        elif focus:
            self.add_type(choose.pick([self.any_number, self.any_number, self.union, self.family])())
            if not any(isinstance(each, Union) for each in choose.types):
                return None
        return focus

    def write(self) -> str:
        choose = self.choose
        if choose.chance(0.08):
            return library.program(choose)
        self.choose_types()
        if choose.chance(0.12):
            return risks.kernel(self.scope(Function("", [], None)))
        focus = self.choose_focus()
        self.declare_globals()
        for _ in range(choose.pick([0, 0, 1] if focus else [0, 1, 1, 2])):
            self.define_recursion() if choose.chance(0.1) else self.define_function()
        if not focus and choose.chance(0.15):
            self.add(self.top_level_loop())
            self.add("report()")
            return self.text
        main = Function("main", [INT, choose.pick(choose.numbers)], choose.pick(choose.types))
        self.add(self.method(main, [None, None], 4 if focus else choose.between(4, 6), focus))
        for run in range(4):
            if run == 3 and choose.chance(0.2) and (change := self.redefinition()):
                self.add(change)
            self.add(f"attempt(main, {choose.between(-2, 9)}, {self.literal(main.parameters[1])})")
        return self.text


def program(number: int, scale: int) -> str:
    """The same marked text for the same number and scale."""
    return Writer(number, scale).write()
