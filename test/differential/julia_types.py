"""The types that the generator gives to values. Two are the same if they are the same object."""

import dataclasses


@dataclasses.dataclass(eq=False)
class Type:
    name: str
    simplest: str

    def holds_floats(self) -> bool:
        """Whether `===` could see the bits of a NaN, which no tier promises."""
        return False

    def is_concrete(self) -> bool:
        return True


@dataclasses.dataclass(eq=False)
class Integer(Type):
    bits: int
    is_signed: bool


class Float(Type):
    def holds_floats(self) -> bool:
        return True


@dataclasses.dataclass(eq=False)
class Atom(Type):
    values: list[str]

    def is_concrete(self) -> bool:
        return self.name not in ("Type", "Function")


@dataclasses.dataclass(eq=False)
class Union(Type):
    """A union, or an abstract type with the members that the program puts into it."""
    members: list[Type]
    is_any_number: bool = False  # then arithmetic may bring in other members

    def holds_floats(self) -> bool:
        return any(member.holds_floats() for member in self.members)

    def is_concrete(self) -> bool:
        return False


@dataclasses.dataclass
class Field:
    access: str  # such as ".a" or "[2]"
    type: Type
    is_assignable: bool


@dataclasses.dataclass(eq=False)
class Record(Type):
    """A struct, a tuple, a named tuple or a `Ref`."""
    fields: list[Field]
    constructor: str  # with a `%s` for each field
    is_mutable: bool

    def holds_floats(self) -> bool:
        return not self.is_mutable and any(field.type.holds_floats() for field in self.fields)

    def is_concrete(self) -> bool:
        return not self.name.startswith("Tuple") or all(field.type.is_concrete() for field in self.fields)


@dataclasses.dataclass(eq=False)
class Array(Type):
    """Never empty, and with every element set."""
    element: Type


class Vector(Array):
    """The only arrays that are resized. There are no views of them, since those would then be unsafe."""


class Matrix(Array):
    pass


@dataclasses.dataclass(eq=False)
class Closure(Type):
    """Never stored or reassigned, so a closure can only call older ones."""
    parameters: list[Type]
    result: Type

    def holds_floats(self) -> bool:
        return True

    def is_concrete(self) -> bool:
        return False


INT = Integer("Int", "1", 64, True)
INTEGERS = [INT] + [Integer(f"{u}Int{bits}", f"{u}Int{bits}(1)", bits, not u)
                    for u in ("", "U") for bits in (8, 16, 32, 64, 128) if u or bits != 64]
FLOAT64 = Float("Float64", "1.0")
FLOATS = [FLOAT64, Float("Float32", "1f0"), Float("Float16", "Float16(1)")]
BOOL = Atom("Bool", "true", ["true", "false"])
NOTHING = Atom("Nothing", "nothing", ["nothing"])
SYMBOL = Atom("Symbol", "(:a)", ["(:a)", "(:b)", "(:c)"])
STRING = Atom("String", '""', ['""', '"a"', '"αβ"'])
CHAR = Atom("Char", "'a'", ["'a'", "'z'", "'∀'"])
TYPE = Atom("Type", "Int", ["Int", "Float64", "Real", "Vector", "Union{Int, Nothing}"])
FUNCTION = Atom("Function", "abs", ["abs", "identity", "zero"])


def is_number(type: Type) -> bool:
    return isinstance(type, (Integer, Float)) or (isinstance(type, Union) and all(map(is_number, type.members)))


def fits(inner: Type, outer: Type) -> bool:
    if inner is outer or not isinstance(outer, Union):
        return inner is outer
    return inner in outer.members or (outer.is_any_number and is_number(inner))


def union(members: list[Type], name: str | None = None, is_any_number: bool = False) -> Union:
    name = name or f"Union{{{', '.join(member.name for member in members)}}}"
    return Union(name, members[0].simplest, members, is_any_number)


def record(name: str, fields: list[Field], constructor: str, is_mutable: bool = False) -> Record:
    return Record(name, constructor % tuple(field.type.simplest for field in fields), fields, constructor, is_mutable)


def tuple_of(members: list[Type]) -> Record:
    fields = [Field(f"[{i}]", member, False) for i, member in enumerate(members, 1)]
    return record(f"Tuple{{{', '.join(each.name for each in members)}}}", fields, f"({'%s, ' * len(members)})")


def named_tuple_of(members: list[Type]) -> Record:
    names = "pqrstu"[:len(members)]
    declared = ", ".join(f"{name}::{member.name}" for name, member in zip(names, members))
    fields = [Field(f".{name}", member, False) for name, member in zip(names, members)]
    return record(f"@NamedTuple{{{declared}}}", fields, f"(; {', '.join(f'{name} = %s' for name in names)})")


def bulky_of(first: Type, last: Type) -> Record:
    """Too large to be held in registers."""
    name = f"Bulky{{{first.name}, {last.name}}}"
    return record(name, [Field(".a", first, False), Field(".b", last, False)], f"{name}(%s, PADDING, %s)")


def ref_of(element: Type) -> Record:
    return record(f"Base.RefValue{{{element.name}}}", [Field("[]", element, True)], f"Ref{{{element.name}}}(%s)", True)


def vector_of(element: Type) -> Vector:
    return Vector(f"Vector{{{element.name}}}", f"filled({element.name}, {element.simplest}, 3)", element)


def matrix_of(element: Type) -> Matrix:
    return Matrix(f"Matrix{{{element.name}}}", f"filled({element.name}, {element.simplest}, 2, 2)", element)


def closure_of(parameters: list[Type], result: Type) -> Closure:
    return Closure("Function", f"Returns({result.simplest})", parameters, result)
