"""Random statements. A rule that declares a variable adds it to the scope that it is given."""

import dataclasses

import marks
from expressions import call, call_of_closure, closure_parts, computed, expression, fresh, spelled
from julia_types import (BOOL, INT, NOTHING, Array, Closure, Float, Integer, Matrix, Record, Type, Union, Vector,
                         closure_of, is_number)
from scope import Function, Place, Rules, Scope

MOST_REPEATS = 150
MOST_NESTING = 5


def block(scope: Scope, count: int, rules: Rules | None = None) -> str:
    texts = []
    for _ in range(count):
        scope.function.steps += scope.repeats
        is_free = scope.choose.fuel > 0 and scope.nesting < MOST_NESTING
        scope.choose.fuel -= 1
        texts.append(scope.choose.apply(rules or (ALL if is_free else SIMPLE), scope))
    return "".join(marks.statement(text) for text in texts if text)


def body(scope: Scope) -> str:
    """A short block, which shows some of the variables that end with it."""
    known = len(scope.variables)
    text = block(scope, scope.choose.between(1, 3))
    return text + observations(scope, scope.variables[known:], 0.7)


def observations(scope: Scope, variables: list[Place], odds: float) -> str:
    return "".join(marks.statement(observation(scope, each)) for each in variables if scope.choose.chance(odds))


def observation(scope: Scope, place: Place) -> str:
    """Mostly shows the parts of an object, since showing the object makes it escape."""
    if isinstance(place.type, Closure):
        return f"see({call_of_closure(scope, place, 0)})"
    if scope.choose.chance(0.8):
        if isinstance(place.type, Array) and isinstance(place.type.element, (Integer, Float)):
            return f"see(checksum({spelled(scope, place)}))"
        leaves = [each for each in place.with_parts() if not isinstance(each.type, (Array, Record))]
        chosen = scope.choose.random.sample(leaves, min(len(leaves), 3))
        return "; ".join(f"see({spelled(scope, each)})" for each in chosen or [place])
    return f"see({spelled(scope, place)})"


def condition(scope: Scope) -> str:
    return computed(scope, BOOL)


# ---- Variables and objects

def declaration(scope: Scope, type: Type | None = None) -> str:
    choose = scope.choose
    type = type or choose.pick(choose.types)
    text = marks.value(fresh(scope, type, 1), type.simplest) if choose.chance(0.4) else expression(scope, type)
    scope.variables.append(Place(choose.name("v"), type))
    return f"{scope.variables[-1].text}{f'::{type.name}' if choose.chance(0.12) else ''} = {text}"


def late_definition(scope: Scope) -> str:
    """A variable that may be read, or captured, before it has a value."""
    choose = scope.choose
    variable = Place(choose.name("v"), choose.pick(choose.types))
    name, reader = variable.text, choose.name("g")
    reading = choose.pick([f"@isdefined({name}) && see({name})", f"try see({name}) catch e; see(e) end"])
    setting = f"{condition(scope)} && ({name} = {expression(scope, variable.type, 1)})"
    lines = choose.pick([[setting, reading], [f"{reader} = () -> {reading}", setting, f"{reader}()"],
                         [f"{reader} = () -> {setting}", reading, f"{reader}()", reading]])
    last = f"@isdefined({name}) || ({name} = {expression(scope, variable.type, 0)})"
    scope.variables.append(variable)
    return f"local {name}\n{''.join(map(marks.statement, lines))}{last}"


def assignment(scope: Scope, place: Place | None = None) -> str | None:
    place = place or (scope.variable if scope.choose.chance(0.4) else scope.place)(lambda each: each.is_assignable)
    return place and f"{spelled(scope, place)} = {computed(scope, place.type)}"


def update(scope: Scope) -> str | None:
    place = scope.place(lambda each: each.is_assignable and is_accumulator(each.type))
    return place and f"{spelled(scope, place)} {scope.choose.pick('++-*')}= {expression(scope, place.type)}"


def is_accumulator(type: Type) -> bool:
    return isinstance(type, (Integer, Float)) or (isinstance(type, Union) and type.is_any_number)


def alias(scope: Scope) -> str | None:
    place = scope.place(lambda each: isinstance(each.type, (Array, Record)))
    if not place:
        return None
    text, type = spelled(scope, place), place.type
    if isinstance(type, Matrix) and scope.choose.chance(0.7):
        text = scope.choose.pick(["view(%s, :, 1)", "view(%s, 1, :)", "vec(%s)", "reshape(%s, 1, :)"]) % text
        name = f"AbstractArray{{{type.element.name}}}"
        type = Array(name, type.simplest, type.element)
    scope.variables.append(Place(scope.choose.name("v"), type, isinstance(type, (Vector, Matrix, Record))))
    return f"{scope.variables[-1].text} = {text}"


def swap(scope: Scope) -> str | None:
    """Never of a place with itself, where Julia's order of assignments depends on the right side."""
    first = scope.place(lambda each: each.is_assignable)
    second = first and scope.place(lambda each: each.is_assignable and each.type is first.type and each.text != first.text)
    if not second:
        return None
    a, b = spelled(scope, first), spelled(scope, second)
    return f"{a}, {b} = {b}, {scope.choose.pick([a, expression(scope, first.type, 1)])}"


def destructuring(scope: Scope) -> str | None:
    tuples = [each for each in scope.choose.types if each.name.startswith("Tuple")]
    if not tuples:
        return None
    type = scope.choose.pick(tuples)
    text = expression(scope, type)
    variables = [Place(scope.choose.name("v"), field.type) for field in type.fields]
    scope.variables += variables
    return f"({', '.join(each.text for each in variables)},) = {text}"


def resizing(scope: Scope, place: Place | None = None) -> str | None:
    place = place or scope.place(lambda each: isinstance(each.type, Vector))
    if not place:
        return None
    a, item = spelled(scope, place), expression(scope, place.type.element, 1)
    return scope.choose.pick([f"length({a}) < 12 && push!({a}, {item})", f"length({a}) < 12 && pushfirst!({a}, {item})",
                              f"length({a}) > 1 && see(pop!({a}))", f"length({a}) > 1 && popfirst!({a})",
                              f"resize!({a}, cld(length({a}), 2))", f"shorten!({a})", f"grow!({a})"])


def whole_array(scope: Scope) -> str | None:
    place = scope.place(lambda each: isinstance(each.type, Array))
    if not place:
        return None
    a, item = spelled(scope, place), expression(scope, place.type.element, 1)
    forms = [f"fill!({a}, {item})", f"copyto!({a}, 2, {a}, 1, length({a}) - 1)"]
    if isinstance(place.type.element, (Integer, Float)):
        forms.append(f"{a} .+= {item}")
    return scope.choose.pick(forms)


def showing(scope: Scope) -> str | None:
    place = scope.place(lambda _: True)
    if place and scope.choose.chance(0.6):
        return observation(scope, place)
    return f"see({expression(scope, scope.choose.pick(scope.choose.types))})"


def retention(scope: Scope) -> str | None:
    """Lets an object outlive its function. The end of the run shows it."""
    place = scope.place(lambda each: isinstance(each.type, (Array, Record, Union)))
    return place and f"{condition(scope)} && keep({spelled(scope, place)})"


def collection(scope: Scope) -> str | None:
    return "GC.gc(false)" if scope.repeats <= 4 else None


# ---- Calls

def function_statement(scope: Scope, callee: Function | None = None) -> str | None:
    callees = [callee] if callee else [each for each in scope.callees if scope.can_afford(each)]
    if not callees:
        return None
    callee = scope.choose.pick(callees)
    text = call(scope, callee, 1)
    scope.variables.append(Place(scope.choose.name("v"), callee.result, not isinstance(callee.result, Closure)))
    return f"{scope.variables[-1].text} = {text}"


def closure_definition(scope: Scope) -> str:
    choose = scope.choose
    type = closure_of([choose.pick(choose.types) for _ in range(choose.between(0, 1))], choose.pick(choose.types))
    name = choose.name("g")
    form = choose.pick([f"{name} = function (%s)\n%s\nend", f"{name} = @noinline function (%s)\n%s\nend",
                        f"{name} = @inline function (%s)\n%s\nend", f"function {name}(%s)\n%s\nend"])
    text = form % closure_parts(scope, type)
    scope.variables.append(Place(name, type, False))
    return text


def closure_statement(scope: Scope) -> str | None:
    closure = scope.variable(lambda each: isinstance(each.type, Closure))
    return closure and observation(scope, closure)


def do_block(scope: Scope) -> str:
    item = Place(scope.choose.name("x"), INT)
    caller = scope.choose.pick(["foreach(1:3)", "foreach((1, 2))", "twice()", "guarded()"])
    return f"{caller} do {item.text}\n{body(scope.closure(NOTHING, item))}end"


# ---- Control

def branch(scope: Scope) -> str:
    text = f"if {condition(scope)}\n{body(scope.inner())}"
    if scope.choose.chance(0.15):
        text += f"elseif {condition(scope)}\n{body(scope.inner())}"
    return text + (f"else\n{body(scope.inner())}end" if scope.choose.chance(0.5) else "end")


def branch_on_type(scope: Scope) -> str | None:
    variable = scope.variable(lambda each: isinstance(each.type, Union))
    if not variable:
        return None
    member = scope.choose.pick(variable.type.members)
    inner = scope.inner(dataclasses.replace(variable, type=member))
    # The test may be out of date by the time that it is used.
    if scope.choose.chance(0.3):
        test = Place(scope.choose.name("v"), BOOL)
        between = block(scope.inner(variable), 1)
        return f"{test.text} = {variable.text} isa {member.name}\n{between}{test.text} && see({variable.text})"
    return f"if {variable.text} isa {member.name}\n{body(inner)}else\n{body(scope.inner())}end"


def leaving(scope: Scope) -> str | None:
    exits = ["break", "continue"] * 2 if scope.can_break else []
    if scope.function.result and scope.choose.chance(0.4):
        exits.append(f"return {expression(scope, scope.function.result, 1)}")
    return f"{condition(scope)} && {scope.choose.pick(exits)}" if exits else None


def throwing(scope: Scope) -> str | None:
    place = scope.place(lambda each: not isinstance(each.type, Closure))
    if not place or not (scope.expects_errors or scope.choose.chance(0.2)):
        return None
    form = scope.choose.pick(["throw(Oops(%s))", "throw(Oops(%s))", "throw(%s)", "throw_oops(%s)", "oops(%s)"])
    return f"{condition(scope)} && {form % spelled(scope, place)}"


def protection(scope: Scope, protected: str | None = None) -> str:
    choose = scope.choose
    text = f"try\n{protected or body(scope.inner(is_protected=True, expects_errors=True))}"
    has_catch = choose.chance(0.85)
    if has_catch:
        error = choose.name("e")
        text += f"catch {error}\n" + marks.statement(f"see({error})") * choose.chance(0.7)
        if choose.chance(0.4) and (place := scope.place(lambda each: is_mutable(each.type))):
            text += marks.statement(f"see(culprit({error}) === {spelled(scope, place)})")
        text += block(scope.inner(is_protected=True), choose.between(0, 2))
        if scope.takes_risk():
            text += marks.statement(f"{condition(scope)} && rethrow()")
        if choose.chance(0.1):
            text += f"else\n{block(scope.inner(is_protected=True), 1)}"
    if not has_catch or choose.chance(0.3):
        text += f"finally\n{block(scope.inner(is_protected=True), choose.between(1, 2))}"
    return text + "end"


def interruption(scope: Scope) -> str:
    """An exception between two assignments, with no branch that would show the handler the first."""
    choose = scope.choose
    type = choose.pick([each for each in choose.types if isinstance(each, Union)] or choose.types)
    first, second, third = (expression(scope, choose.pick(type.members) if isinstance(type, Union) else type, 0)
                            for _ in range(3))
    variable, test = Place(choose.name("v"), type), choose.name("t")
    start = f"{test} = {condition(scope)}\n{variable.text} = {first}\n"
    scope.variables.append(variable)
    steps = [f"{variable.text} = {second}", f"throw_if({test})", f"{variable.text} = {choose.pick([first, third])}"]
    return f"{start}{protection(scope, ''.join(map(marks.statement, steps)))}\nsee({variable.text})"


def is_mutable(type: Type) -> bool:
    return isinstance(type, (Vector, Matrix)) or (isinstance(type, Record) and type.is_mutable)


def in_loop(scope: Scope, trips: int, *variables: Place, index: str | None = None) -> Scope:
    return scope.inner(*variables, repeats=scope.repeats * trips, can_break=True,
                       indices=scope.indices + [index] * bool(index))


def counted_loop(scope: Scope) -> str | None:
    choose = scope.choose
    trips = choose.pick([2, 3, 4, 6, 9, 20])
    if scope.repeats * trips > MOST_REPEATS:
        return None
    i = Place(choose.name("i"), INT, choose.chance(0.1))
    bound = scope.variable(lambda each: each.type is INT)
    last = f"mod({bound.text}, {trips + 1})" if bound and choose.chance(0.4) else trips
    if choose.chance(0.25):
        counter = choose.name("k")
        inner = in_loop(scope, trips, Place(counter, INT, False), index=counter)
        more = f" && {condition(scope.inner(can_break=False))}" if choose.chance(0.2) else ""
        return f"{counter} = 0\nwhile ({counter} += 1) <= {trips}{more}\n{body(inner)}end"
    if choose.chance(0.15):
        i.type = choose.pick([each for each in choose.numbers if isinstance(each, Integer)])
        end = f"typemax({i.type.name})"
        return f"for {i.text} in ({end} - {i.type.name}({trips - 1})):{end}\n{body(in_loop(scope, trips, i))}end"
    items = choose.pick([f"1:{last}", f"1:{last}", f"0:{last}", f"{last}:-1:1", f"1:2:2 * {last}", "(1, 2, 4)",
                         f"1:{last}, _ in 1:2"])
    return f"for {i.text} in {items}\n{body(in_loop(scope, trips, i, index=i.text))}end"


def loop_over_items(scope: Scope) -> str | None:
    choose = scope.choose
    place = scope.place(lambda each: isinstance(each.type, Array))
    if scope.repeats * 20 > MOST_REPEATS:
        return None
    if not place or choose.chance(0.2):
        item = Place(choose.name("x"), choose.pick(choose.types))
        items = ", ".join(expression(scope.inner(can_break=False), item.type, 1) for _ in range(3))
        return f"for {item.text} in ({items})\n{body(in_loop(scope, 3, item))}end"
    a, item, i = spelled(scope, place), Place(choose.name("x"), place.type.element), Place(choose.name("i"), INT, False)
    if choose.chance(0.6):
        return f"for {item.text} in {a}\n{body(in_loop(scope, 20, item))}end"
    items = choose.pick([f"enumerate({a})", f"zip(1:5, {a})"])
    return f"for ({i.text}, {item.text}) in {items}\n{body(in_loop(scope, 20, i, item, index=i.text))}end"


def loop_over_indices(scope: Scope) -> str | None:
    """Accesses that are in range, or nearly, or that were until the loop resized or replaced the array."""
    choose = scope.choose
    place = scope.place(lambda each: isinstance(each.type, Array) and "?" not in each.text)
    if not place or scope.repeats * 20 > MOST_REPEATS:
        return None
    is_risky = choose.chance(0.6)
    outer = scope.inner(is_protected=True, expects_errors=True) if is_risky else scope
    a, i, n = place.text, choose.name("i"), choose.name("n")
    heads = [f"for {i} in eachindex({a})", f"for {i} in 1:length({a})", f"for {i} in 1:{n}", f"for {i} in {n}:-1:1",
             f"for {i} in 2:{n}", f"for {i} in 1:{n} - 1", f"for {i} in 1:2:{n}", f"for {i} in axes({a}, 1)",
             f"{i} = 0\nwhile ({i} += 1) <= {n}", f"{i} = 0\nwhile ({i} += 1) <= length({a})"]
    indices = [i, i, i, f"{n} - {i} + 1"]
    if is_risky:
        heads += [f"for {i} in 0:{n}", f"for {i} in 1:{n} + 1", f"for {i} in 1:{choose.between(1, 9)}",
                  f"for {i} in {n}:-1:0", f"for {i} in typemax(Int) - 1:typemax(Int)"]
        indices += [f"{i} + 1", f"{i} - 1", f"2 * {i}", f"{n} - {i}", f"{i} + typemax(Int)"]
        if isinstance(place.type, Matrix):
            indices += [f"{i}, 1", f"1, {i}", f"{i}, {i}", f"{i}, 2"] * 2
    other = scope.place(lambda each: isinstance(each.type, Array) and "?" not in each.text) if is_risky else place
    elements = [Place(f"{each.text}[{choose.pick(indices)}]", each.type.element) for each in (place, other)]
    inner = in_loop(outer, 20, Place(i, INT, False), *elements, index=i)
    lines = [element_access(inner, each) for each in elements[:choose.between(1, 2)]]
    if is_risky and choose.chance(0.5):
        same = scope.place(lambda each: each.type is place.type)
        change = resizing(inner, same) if isinstance(same.type, Vector) and choose.chance(0.8) else \
            f"{a} = {expression(inner, place.type, 0)}" if place.is_assignable else "nothing"
        lines.insert(choose.between(0, len(lines)), choose.pick(["%s", f"{i} == 2 && (%s)"]) % change)
    inside = "".join(map(marks.statement, lines)) + block(inner, choose.pick([0, 0, 1, 2]))
    if is_risky and choose.chance(0.2):
        inside = marks.statement(protection(in_loop(outer, 20), inside))
    loop = f"{n} = length({a})\n{choose.pick(heads)}\n{inside}end"
    if not is_risky or scope.expects_errors or choose.chance(0.15):
        return loop
    return protection(scope, marks.statement(loop))


def element_access(scope: Scope, element: Place) -> str:
    total = scope.variable(lambda each: each.is_assignable and isinstance(each.type, (Integer, Float)))
    if scope.choose.chance(0.45):
        return f"{element.text} = {computed(scope, element.type)}"
    if total and is_number(element.type):
        return f"{total.text} += wrap({total.type.name}, {element.text})"
    return observation(scope, element)


def jumps(scope: Scope) -> str | None:
    """A loop with two ways in."""
    if scope.is_protected or scope.function.result is None or scope.repeats * 4 > MOST_REPEATS:
        return None
    top, middle, counter = (scope.choose.name(prefix) for prefix in ("top", "middle", "k"))
    first, second = (block(scope.inner(repeats=scope.repeats * 4), scope.choose.between(1, 2)) for _ in range(2))
    return (f"{counter} = 0\n{condition(scope)} && @goto {middle}\n@label {top}\nlet\n{first}end\n"
            f"@label {middle}\nlet\n{second}end\n({counter} += 1) < 4 && @goto {top}")


SIMPLE = {assignment: 10, update: 8, showing: 3, swap: 1, leaving: 2, throwing: 3, closure_statement: 4}
COMPOUND = {closure_definition: 3, do_block: 1, branch: 2, branch_on_type: 3, protection: 4, counted_loop: 7,
            interruption: 1.5, loop_over_items: 2, loop_over_indices: 8, jumps: 0.6}
ALL = SIMPLE | COMPOUND | {branch: 6, counted_loop: 4, loop_over_indices: 3, declaration: 6, late_definition: 0.6,
                           alias: 2, destructuring: 1, resizing: 2, whole_array: 0.6, retention: 1, collection: 0.3,
                           function_statement: 6}
