"""What the code that is being written may refer to, and the random choices that all of a program shares."""

import dataclasses
import random
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from julia_types import Array, Record, Type

T = TypeVar("T")
Rules = dict[Callable[..., str | None], float]  # with their weights
MOST_STEPS = 500  # that one call may add to a function, in statements run


@dataclasses.dataclass
class Place:
    """A variable, or a field or element that is reached from one. Each `?` in its text stands for an index."""
    text: str
    type: Type
    is_assignable: bool = True

    def with_parts(self, depth: int = 3) -> Iterator["Place"]:
        yield self
        if depth > 0 and isinstance(self.type, Record):
            for field in self.type.fields:
                yield from Place(self.text + field.access, field.type, field.is_assignable).with_parts(depth - 1)
        elif depth > 0 and isinstance(self.type, Array):
            yield from Place(self.text + "[?]", self.type.element).with_parts(depth - 1)


@dataclasses.dataclass
class Function:
    name: str
    parameters: list[Type]
    result: Type | None  # None for code that cannot `return`
    call: str = ""  # with a `%s` for each argument
    steps: int = 1


@dataclasses.dataclass
class Chooser:
    """Each program favours some rules and leaves others out, which finds more than giving all the same odds."""
    random: random.Random
    fuel: int = 0  # how many more compound expressions and statements may be written
    numbers: list[Type] = dataclasses.field(default_factory=list)
    types: list[Type] = dataclasses.field(default_factory=list)
    favour: dict[str, float] = dataclasses.field(default_factory=dict)
    names: int = 0

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def pick(self, items: Sequence[T]) -> T:
        return self.random.choice(items)

    def between(self, low: int, high: int) -> int:
        return self.random.randint(low, high)

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def apply(self, rules: Rules, *arguments: object) -> str | None:
        """The text of a random rule. A rule gives None where it does not apply."""
        for rule in rules:
            if rule.__name__ not in self.favour:
                self.favour[rule.__name__] = self.pick([0.1, 0.5, 1, 1, 2])
        weights = [weight * self.favour[rule.__name__] for rule, weight in rules.items()]
        for rule in self.random.choices(list(rules), weights, k=6):
            if (text := rule(*arguments)) is not None:
                return text
        return None


@dataclasses.dataclass
class Scope:
    choose: Chooser
    function: Function
    callees: list[Function]
    write_block: Callable[["Scope", int], str]  # lets expressions hold statements
    variables: list[Place] = dataclasses.field(default_factory=list)
    indices: list[str] = dataclasses.field(default_factory=list)  # loop variables that are near to valid indices
    repeats: int = 1  # about how often this code runs in one call
    nesting: int = 0
    can_break: bool = False
    is_protected: bool = False  # by a `try` of this function
    expects_errors: bool = False

    def inner(self, *variables: Place, **changes: object) -> "Scope":
        return dataclasses.replace(self, variables=[*self.variables, *variables], nesting=self.nesting + 1, **changes)

    def closure(self, result: Type | None, *parameters: Place) -> "Scope":
        return self.inner(*parameters, function=Function("", [], result), repeats=max(self.repeats, 20),
                          can_break=False, is_protected=False)

    def takes_risk(self) -> bool:
        """Whether to write something that often throws. An uncaught error hides the rest of the function."""
        return self.choose.chance(0.5 if self.expects_errors else 0.02)

    def can_afford(self, callee: Function) -> bool:
        return callee.steps * self.repeats <= MOST_STEPS

    def place(self, is_wanted: Callable[[Place], bool]) -> Place | None:
        """A random one, more likely of a recent variable."""
        places = [place for variable in self.variables for place in variable.with_parts() if is_wanted(place)]
        return places[int(len(places) * self.choose.random.random() ** 0.7)] if places else None

    def variable(self, is_wanted: Callable[[Place], bool]) -> Place | None:
        variables = [variable for variable in self.variables if is_wanted(variable)]
        return self.choose.pick(variables) if variables else None
