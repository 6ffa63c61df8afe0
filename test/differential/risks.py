"""Statements that aim at the optimisations with the most to prove, where chance alone would seldom meet their conditions."""

import marks
import statements
from expressions import computed, detour, expression, fresh
from julia_types import INT, NOTHING, Array, Float, Integer, Matrix, Type, Union, closure_of
from scope import Place, Scope
from statements import block, condition, in_loop, is_mutable, observation, protection

# How a variable may hold an object, and how the object is reached again.
HOLDERS = [("%s", "%s")] * 5 + [("(%s, 1)", "%s[1]"), ("(; p = %s)", "%s.p"), ("Ref(%s)", "%s[]"), ("boxed(%s)", "%s[]"),
                                ("Some(%s)", "something(%s)"), ("Returns(%s)", "%s()"), ("[%s]", "%s[1]")]
CLOSURE_CALLS = ["%s()"] * 4 + ["pass(%s)()", "call(%s)", "(%s, 1)[1]()", "Ref(%s)[]()", "(() -> %s())()", "remind(%s)",
                                "foreach(_ -> %s(), 1:2)", "Base.inferencebarrier(%s)()", "@noinline(%s())"]


def lines(texts: list[str | None]) -> str:
    return "".join(marks.statement(text) for text in texts if text)


def sometimes(scope: Scope, text: str) -> str:
    return f"{condition(scope)} && ({text})" if scope.choose.chance(0.5) else text


def loop(scope: Scope, counter: str, trips: int, inside: str) -> str:
    """With a `try` inside, around, or nowhere."""
    choose = scope.choose
    if choose.chance(0.2):
        inside = marks.statement(protection(in_loop(scope, trips), inside))
    text = choose.pick([f"for {counter} in 1:{trips}\n{inside}end"] * 3 +
                       [f"{counter} = 0\nwhile ({counter} += 1) <= {trips}\n{inside}end",
                        f"for _ in 1:2\nfor {counter} in 1:{trips}\n{inside}end\nend"])
    return protection(scope, marks.statement(text)) if choose.chance(0.25) else text


def object_of_round(scope: Scope, type: Type, counter: str) -> str:
    """Arrays of numbers get sizes on both sides of what a frame has room for."""
    choose = scope.choose
    if not isinstance(type, Array) or not isinstance(type.element, (Integer, Float)) or choose.chance(0.25):
        return marks.value(fresh(scope, type, 1), type.simplest)
    size = choose.pick(["%s", "61 + %s", "25 * %s", "140 - 20 * %s", "(3, 70, 2, 150, 66)[mod1(%s, end)]"]) % counter
    size += ", 1" * isinstance(type, Matrix)
    name, item = type.element.name, f"wrap({type.element.name}, {counter})"
    return choose.pick([f"ramp({name}, {item}, {size})", f"fill({item}, {size})", f"zeros({name}, {size})"])


def generations(scope: Scope) -> str:
    """Each round makes an object at the same site, while that of an earlier round may still be in use."""
    choose = scope.choose
    mutables = [each for each in choose.types if is_mutable(each)]
    type = choose.pick(mutables + mutables[-1:] * len(mutables))  # the last was added for this
    hold, reach = choose.pick(HOLDERS)
    holder, counter, new = choose.name("v"), choose.name("i"), Place(choose.name("v"), type, False)
    old = Place(reach % holder, type, False)
    start = f"{holder} = {hold % marks.value(fresh(scope, type, 0), type.simplest)}\n"
    scope.variables.append(old)
    trips = choose.between(3, 6)
    inner = in_loop(scope, trips, Place(counter, INT, False), index=counter)
    inner.expects_errors = choose.chance(0.3)
    making = f"{new.text} = {object_of_round(inner, type, counter)}\n"
    inner.variables.append(new)
    twin = Place(choose.name("v"), type, False) if choose.chance(0.4) else new
    if twin is not new:
        making += f"{twin.text} = {object_of_round(inner, type, counter)}\n"
        inner.variables.append(twin)
    parts = [each for each in new.with_parts() if each.is_assignable]
    handed = detour(inner, type, 0, new.text) if choose.chance(0.5) else new.text
    handing = sometimes(inner, f"{holder} = {hold % handed}")
    steps = [statements.assignment(inner, choose.pick(parts)) if parts else None, observation(inner, old),
             observation(inner, new), observation(inner, twin) * (twin is not new),
             f"see(pass({old.text}) === pass({twin.text}))", handing * choose.chance(0.6),
             statements.throwing(inner), unset_elements(inner, new) * choose.chance(0.15)]
    if choose.chance(0.5):
        choose.random.shuffle(steps)
    return start + loop(scope, counter, trips, making + lines(steps) + block(inner, choose.pick([0, 0, 1])))


def unset_elements(scope: Scope, item: Place) -> str:
    name = scope.choose.name("v")
    return (f"{name} = Vector{{{item.type.name}}}(undef, 2); {condition(scope)} && ({name}[2] = {item.text}); "
            f"see(isassigned(pass({name}), 2))")


def shared_variable(scope: Scope) -> str:
    """A closure changes the type of a variable, and is called in the open or out of the compiler's sight."""
    choose = scope.choose
    type = choose.pick([each for each in choose.types if isinstance(each, Union)])
    variable, closure, counter = Place(choose.name("v"), type), choose.name("g"), choose.name("i")
    first = choose.pick(type.members)
    start = f"{variable.text} = {marks.value(fresh(scope, first, 0), first.simplest)}\n"
    scope.variables.append(variable)
    within = scope.closure(NOTHING)
    change = f"{variable.text} = {computed(within, choose.pick([type, choose.pick(type.members)]))}"
    steps = [sometimes(within, change), f"oops({variable.text})" * choose.chance(0.12)]
    start += f"{closure} = function ()\n{lines(steps)}{block(within, choose.pick([0, 0, 1]))}nothing\nend\n"
    inner = in_loop(scope, 5, Place(counter, INT, False), Place(closure, closure_of([], NOTHING), False), index=counter)
    form = choose.pick(CLOSURE_CALLS)
    calling = choose.pick(["%s", f"{counter} > 2 && %s", "try %s catch end"]) % (form % closure)
    steps = [calling, f"{variable.text} = {expression(inner, first, 1)}" * choose.chance(0.4), f"see({variable.text})",
             f"see({variable.text} isa {first.name})", "recall()" * form.startswith("remind")]
    choose.random.shuffle(steps)
    return start + loop(scope, counter, 5, lines(steps) + block(inner, choose.pick([0, 1])))


def drift(scope: Scope) -> str:
    """Calls see one type for as long as they are interpreted, and others afterwards."""
    choose = scope.choose
    type = choose.pick([each for each in choose.types if isinstance(each, Union)])
    items = ", ".join(expression(scope, choose.pick(type.members), 0) for _ in range(4))
    item, last = Place(choose.name("x"), type), Place(choose.name("v"), type)
    start = f"{last.text} = Base.inferencebarrier({expression(scope, type, 0)})\n"
    scope.variables.append(last)
    inner = in_loop(scope, 16, item)
    steps = [f"see(isequal({last.text}, {item.text}))" * type.is_any_number,
             f"see({choose.pick(['rank', 'alike'])}({item.text}, {last.text}))",
             statements.function_statement(inner), f"{last.text} = {computed(inner, type)}"]
    if type.is_any_number:
        steps.append(f"{last.text} {choose.pick('+-*')}= {item.text}")
    inside = lines(steps) + block(inner, choose.pick([0, 1])) + statements.observations(inner, inner.variables[-1:], 1)
    return f"{start}for {item.text} in run_of(12, {items})\n{inside}end"


def kernel(scope: Scope) -> str:
    """A tight loop, which `sweep` runs with many bounds. Its first access ends it if nothing else does."""
    choose = scope.choose
    element = choose.pick(choose.numbers)
    moving = ["i", "i", "i + offset", "i + offset", "i - 1", "i + 1", "2i + offset", "to - i + 1", "offset - i"]

    def access(indices: list[str]) -> str:
        index = choose.pick(indices)
        return choose.pick([f"a[{index}]", f"b[{index}]"] * 3 + [f"m[{index}]", f"m[{index}, 2]", f"m[2, {index}]"])

    def step(indices: list[str]) -> str:
        return choose.pick([f"total += {access(indices)}", f"{access(indices)} = total += {element.simplest}",
                            f"{access(indices)} += {access(indices)}"])

    anywhere = moving + ["j", "j", "i * offset", "i * step", "offset", "i >> 1", "i % Int32", "i % UInt", "end - i"]
    limit = choose.pick(["to", "from", "length(a)", "offset", "9"])
    test = f"{choose.pick(moving)} {choose.pick(['<', '<=', '>', '>=', '!='])} {limit}"
    others = [step(anywhere), step(anywhere), f"isodd(i) && ({step(anywhere)})", f"{test} && ({step(anywhere)})",
              f"{test} && break", f"{test} && return total", f"{test} || throw_oops(i)", f"{test} || throw(Oops(total))",
              f"{test} && j < to || throw(Oops(i))", "i == 3 && (a = b)", "i == 5 && length(b) > 1 && pop!(b)"]
    steps = [step(moving) + "\n", *map(marks.statement, choose.random.sample(others, choose.between(0, 2)))]
    choose.random.shuffle(steps)
    inside = "".join(steps) + marks.statement(choose.pick(["j += 1", "j += step", "j -= 1"]))
    form = choose.pick(["for i in from:to\n%send"] * 3 + [
        "for i in from:step:to\n%send", "for i in to:-1:from\n%send", "for i in from:2:to\n%send",
        "for i in eachindex(a)\n%send", "for k in 0:1\nfor i in from:to + k\n%send\nend",
        "i = from\nwhile i <= to\n%si += 1\nend", "i = from\nwhile i != to\n%si += step\nend",
        "i = from\nwhile true\n%s(i += 1) > to && break\nend", "i = to + 1\nwhile (i -= 1) >= from\n%send"])
    text = form % inside
    if choose.chance(0.3):
        text = f"try\n{text}\ncatch e\nsee(e)\nend"
    function = f"function kernel(a, b, m, from, to, step, offset)\ntotal = {element.simplest}\nj = from\n{text}\n(total, j)\nend"
    return marks.statement(function) + marks.statement(f"sweep(kernel, {element.name}, {choose.between(0, 9999)})")
