"""Random expressions of a given type.

Nothing here may depend on what Julia leaves open: the bits of a NaN, memory that was never set, the order of a sum of
floats, or the last digit of an elementary function.
"""

import re

import marks
from julia_types import (BOOL, INT, NOTHING, STRING, Array, Atom, Closure, Float, Integer, Matrix, Record, Type, Union,
                         Vector, fits, is_number)
from scope import Function, Place, Rules, Scope


def expression(scope: Scope, type: Type, depth: int = 2) -> str:
    text = None
    if depth > 0 and scope.choose.fuel > 0 and not isinstance(type, Closure) and scope.choose.chance(0.7):
        scope.choose.fuel -= 1
        text = scope.choose.apply(rules_for(type), scope, type, depth - 1)
    if text is None and scope.choose.chance(0.85):
        text = read(scope, type)
    return marks.value(text or fresh(scope, type, depth - 1), type.simplest)


def computed(scope: Scope, type: Type) -> str:
    """Seldom just a variable or a literal, even when the fuel has run out."""
    if scope.choose.fuel < -8 or scope.choose.chance(0.1):
        rules = {comparison: 2, parity: 2, type_test: 1} if type is BOOL else {construction: 1}
        return marks.value(scope.choose.apply(rules, scope, type, 0) or type.simplest, type.simplest)
    scope.choose.fuel -= 1
    return marks.value(scope.choose.apply(rules_for(type), scope, type, 1) or type.simplest, type.simplest)


def spelled(scope: Scope, place: Place) -> str:
    return re.sub(r"\?", lambda _: index(scope), place.text)


def index(scope: Scope) -> str:
    if scope.indices and scope.choose.chance(0.6):
        near = scope.choose.pick(scope.indices)
        return near if scope.takes_risk() else scope.choose.pick(["mod1(%s, end)", "clamp(%s, 1, end)"]) % near
    if scope.takes_risk():
        return scope.choose.pick(["0", "2", "3", "5", "end + 1", "end - 2"])
    variable = scope.variable(lambda each: each.type is INT)
    return f"mod1({variable.text}, end)" if variable and scope.choose.chance(0.4) else scope.choose.pick(["1", "end"])


def read(scope: Scope, type: Type) -> str | None:
    place = scope.place(lambda each: fits(each.type, type))
    if place:
        return spelled(scope, place)
    variable = scope.variable(lambda each: is_number(each.type))
    return f"wrap({type.name}, {variable.text})" if variable and isinstance(type, (Integer, Float)) else None


def integer_literal(scope: Scope, type: Integer) -> str:
    choose = scope.choose
    if choose.chance(0.12):
        return f"{choose.pick(['typemin', 'typemax'])}({type.name})"
    bits = type.bits - type.is_signed
    number = choose.pick([choose.between(0, 2), choose.between(0, 9), choose.between(0, 99),
                          2 ** choose.between(0, bits - 1) - choose.between(0, 1), choose.random.getrandbits(bits)])
    number = -number if type.is_signed and choose.chance(0.3) else number
    if type is INT:
        return str(number) if number >= 0 else f"({number})"
    return f"{type.name}({number})" if type.is_signed else f"0x{number:0{type.bits // 4}x}"


def float_literal(scope: Scope, type: Type) -> str:
    choose = scope.choose
    if choose.chance(0.15):
        text = choose.pick(["0.0", "-0.0", "Inf", "-Inf", "NaN", "1e300", "5e-324", "6e-8", "65504.0", "16777217.0",
                            "9.223372036854776e18", "0.5", "-2.5"])
    else:
        text = repr(choose.pick([float(choose.between(-3, 9)), choose.between(-999, 999) / 10, choose.random.random()]))
    return f"({text})" if type.name == "Float64" else f"{type.name}({text})"


def fresh(scope: Scope, type: Type, depth: int) -> str:
    """A literal, or a new object."""
    choose = scope.choose
    match type:
        case Integer():
            return integer_literal(scope, type)
        case Float():
            return float_literal(scope, type)
        case Atom():
            return choose.pick(type.values)
        case Union():
            return expression(scope, choose.pick(type.members) if depth > -3 else type.members[0], depth)
        case Record():
            return type.constructor % tuple(expression(scope, field.type, depth) for field in type.fields)
        case Array():
            return fresh_array(scope, type, depth)
        case Closure():
            return closure_literal(scope, type)
    raise TypeError(type)


def fresh_array(scope: Scope, type: Array, depth: int) -> str:
    choose, element = scope.choose, type.element
    if isinstance(type, Vector) and choose.chance(0.35):
        items = ", ".join(expression(scope, element, depth) for _ in range(choose.between(1, 3)))
        return f"{element.name}[{items}]"
    sizes = [choose.between(1, 4), choose.between(1, 4)] if isinstance(type, Matrix) else [choose.pick([2, 3, 4, 5, 9, 17, 70])]
    if (variable := scope.variable(lambda each: each.type is INT)) and choose.chance(0.3):
        sizes[0] = f"mod1({variable.text}, {sizes[0]})"
    maker = "ramp" if isinstance(element, (Integer, Float)) and choose.chance(0.7) else "filled"
    return f"{maker}({element.name}, {expression(scope, element, depth)}, {', '.join(map(str, sizes))})"


def closure_parts(scope: Scope, type: Closure) -> tuple[str, str]:
    """The parameters and the body of a function that may assign what it captures."""
    parameters = [Place(scope.choose.name("x"), each) for each in type.parameters]
    inner = scope.closure(type.result, *parameters)
    body = ""
    if (captured := scope.variable(lambda each: each.is_assignable)) and scope.choose.chance(0.7):
        body = marks.statement(f"{captured.text} = {computed(inner, captured.type)}")
    body += scope.write_block(inner, scope.choose.between(0, 1))
    return ", ".join(each.text for each in parameters), body + expression(inner, type.result, 1)


def closure_literal(scope: Scope, type: Closure) -> str:
    return "(function (%s)\n%s\nend)" % closure_parts(scope, type)


def call(scope: Scope, callee: Function, depth: int) -> str:
    scope.function.steps += callee.steps * scope.repeats
    return callee.call % tuple(expression(scope, each, depth) for each in callee.parameters)


def converted(text: str, source: Type, target: Type) -> str | None:
    if fits(source, target):
        return text
    return f"wrap({target.name}, {text})" if is_number(source) and isinstance(target, (Integer, Float)) else None


def any_number(scope: Scope, depth: int) -> str:
    return expression(scope, scope.choose.pick([each for each in scope.choose.types if is_number(each)]), depth)


# ---- Rules for every type

def conditional(scope: Scope, type: Type, depth: int) -> str:
    form = scope.choose.pick(["(%s ? %s : %s)", "(%s ? %s : %s)", "ifelse(%s, %s, %s)"])
    return form % (computed(scope, BOOL), expression(scope, type, depth), expression(scope, type, depth))


def function_call(scope: Scope, type: Type, depth: int) -> str | None:
    callees = [each for each in scope.callees if scope.can_afford(each) and converted("", each.result, type) is not None]
    if not callees:
        return None
    callee = scope.choose.pick(callees)
    return converted(call(scope, callee, depth), callee.result, type)


def closure_call(scope: Scope, type: Type, depth: int) -> str | None:
    closure = scope.variable(lambda each: isinstance(each.type, Closure)
                             and converted("", each.type.result, type) is not None)
    return closure and converted(call_of_closure(scope, closure, depth), closure.type.result, type)


def call_of_closure(scope: Scope, closure: Place, depth: int) -> str:
    scope.function.steps += 5 * scope.repeats
    return f"{closure.text}({', '.join(expression(scope, each, depth) for each in closure.type.parameters)})"


def narrowing(scope: Scope, type: Type, depth: int) -> str | None:
    place = scope.place(lambda each: isinstance(each.type, Union) and type in each.type.members)
    if not place:
        return None
    text, other, name = spelled(scope, place), expression(scope, type, depth), scope.choose.name("t")
    if scope.takes_risk():
        return f"({text}::{type.name})"
    if place.type.members == [NOTHING, type] and type is not NOTHING:
        return scope.choose.pick([f"something({text}, {other})", f"({text} === nothing ? {other} : {text})"])
    return f"(let {name} = {text}; {name} isa {type.name} ? {name} : {other} end)"


def assignment_as_value(scope: Scope, type: Type, depth: int) -> str | None:
    place = scope.place(lambda each: each.is_assignable and each.type is type)
    return place and f"({spelled(scope, place)} = {expression(scope, type, depth)};)"


def block_as_value(scope: Scope, type: Type, depth: int) -> str:
    inner = scope.inner()
    return f"(let\n{scope.write_block(inner, 1)}{expression(inner, type, depth)}\nend)"


def try_as_value(scope: Scope, type: Type, depth: int) -> str:
    inner = scope.inner(is_protected=True, expects_errors=True)
    return f"(try {expression(inner, type, depth + 1)} catch; {expression(scope.inner(is_protected=True), type, 0)} end)"


def hidden_from_inference(scope: Scope, type: Type, depth: int) -> str:
    text = f"Base.inferencebarrier({expression(scope, type, depth)})"
    return f"({text}::{type.name})" if scope.choose.chance(0.4) else text


def detour(scope: Scope, type: Type, depth: int, text: str | None = None) -> str:
    """The same value, by a way that escape analysis has to follow."""
    choose, name = scope.choose, scope.choose.name("t")
    text = text or expression(scope, type, depth)
    if choose.chance(0.25):
        return f"{choose.pick(['either', 'ifelse'])}({computed(scope, BOOL)}, {text}, {expression(scope, type, 0)})"
    forms = ["pass(%s)", "pass(%s)", "pass((%s, 1))[1]", "content(Ref(%s))", "boxed(%s)[]", "content(boxed(%s))",
             "paired(%s)[2]", "something(pass(Some(%s)))", "call(Returns(%s))", "stored(Ref{Any}(0), %s)[]",
             f"(let {name} = %s; call(() -> {name}) end)", f"(let {name} = %s; try oops({name}) catch e; e.value end end)"]
    return choose.pick(forms + ["parent(pass(view(%s, 1:1)))"] * 2 * isinstance(type, Vector)) % text


def through_tuple(scope: Scope, type: Type, depth: int) -> str:
    items = ", ".join(expression(scope, type, depth) for _ in range(scope.choose.between(2, 3)))
    position = expression(scope, INT, 0)
    return scope.choose.pick([f"({items})[mod1({position}, end)]", f"last_of(({items})...)", f"reverse(({items}))[1]"])


# ---- Numbers

def operands(scope: Scope, type: Type, depth: int, form: str) -> str:
    texts: list[str] = []
    for _ in range(form.count("%s")):
        text = computed(scope, type) if type is BOOL else expression(scope, type, depth)
        is_dull = text in texts and scope.choose.chance(0.9)
        texts.append(marks.value(fresh(scope, type, 0), type.simplest) if is_dull else text)
    return form % tuple(texts)


def arithmetic(scope: Scope, type: Type, depth: int) -> str:
    forms = ["(%s + %s)", "(%s + %s)", "(%s - %s)", "(%s * %s)", "(-%s)", "(zero(T) - %s)", "abs(%s)",
             "min(%s, %s)", "max(%s, %s)"]
    return operands(scope, type, depth, scope.choose.pick(forms).replace("T", type.name))


def bit_operation(scope: Scope, type: Integer, depth: int) -> str:
    forms = ["(%s & %s)", "(%s | %s)", "xor(%s, %s)", "(~%s)", "bswap(%s)", "flipsign(%s, %s)", "(%s^3)", "sign(%s)",
             "(count_ones(%s) %% T)", "(leading_zeros(%s) %% T)", "(trailing_zeros(%s) %% T)"]
    return operands(scope, type, depth, scope.choose.pick(forms).replace("T", type.name))


def shift(scope: Scope, type: Integer, depth: int) -> str:
    choose = scope.choose
    count = choose.pick([str(choose.between(0, type.bits + 1)), f"({expression(scope, INT, depth)} % {type.bits + 3})"])
    form = choose.pick(["(%s << %s)", "(%s >> %s)", "(%s >>> %s)", "bitrotate(%s, %s)"])
    return form % (expression(scope, type, depth), count)


def division(scope: Scope, type: Integer, depth: int) -> str:
    divisor = expression(scope, type, depth)
    if not scope.takes_risk():
        constant = f"{type.name}({scope.choose.pick([2, 3, 4, 7, 8, 10, 64])})"
        divisor = scope.choose.pick([constant, f"({divisor} | {type.simplest})"])
    return f"{scope.choose.pick(['div', 'rem', 'mod', 'fld', 'cld'])}({expression(scope, type, depth)}, {divisor})"


def checked_operation(scope: Scope, type: Integer, depth: int) -> str | None:
    if not scope.takes_risk():
        return None
    if scope.choose.chance(0.5):
        return operands(scope, type, depth, f"Base.checked_{scope.choose.pick(['add', 'sub', 'mul'])}(%s, %s)")
    return scope.choose.pick(["convert(%s, %s)", "trunc(%s, %s)", "round(%s, %s)"]) % (type.name, any_number(scope, depth))


def float_operation(scope: Scope, type: Type, depth: int) -> str:
    forms = ["(%s / %s)", "(%s / %s)", "sqrt(%s)" if scope.takes_risk() else "sqrt(abs(%s))", "floor(%s)", "ceil(%s)",
             "round(%s)", "trunc(%s)", "fma(%s, %s, %s)", "rem(%s, %s)", "mod(%s, %s)", "(%s^2)", "copysign(%s, -1)"]
    return operands(scope, type, depth, scope.choose.pick(forms))


def conversion(scope: Scope, type: Type, depth: int) -> str:
    text = any_number(scope, depth)
    if scope.choose.chance(0.4):
        text = f"{text} {scope.choose.pick('+-*')} {any_number(scope, depth)}"
    return f"wrap({type.name}, {text})"


def measure(scope: Scope, type: Type, _depth: int) -> str | None:
    place = scope.place(lambda each: isinstance(each.type, Array))
    if not place:
        return None
    forms = ["length(%s)", "size(%s, 1)"]
    if isinstance(place.type.element, Integer):
        forms += ["sum(%s)", "maximum(%s)", "count(isodd, %s)"]
    return f"wrap({type.name}, {scope.choose.pick(forms) % spelled(scope, place)})"


def fold_of_closure(scope: Scope, type: Type, depth: int) -> str:
    item, total = Place(scope.choose.name("x"), INT), Place(scope.choose.name("x"), type)
    if scope.choose.chance(0.5):
        body = expression(scope.closure(None, item, total), type, depth + 1)
        return f"foldl(({total.text}, {item.text}) -> {body}, 1:3; init = {expression(scope, type, 0)})"
    body = expression(scope.closure(None, item), type, depth + 1)
    return scope.choose.pick([f"ntuple({item.text} -> {body}, 2)[end]", f"map({item.text} -> {body}, (2, 5))[1]"])


# ---- Truth

def comparison(scope: Scope, _type: Type, depth: int) -> str:
    choose = scope.choose
    form = choose.pick(["(%s < %s)", "(%s <= %s)", "(%s > %s)", "(%s >= %s)", "(%s == %s)", "(%s != %s)",
                        "isless(%s, %s)", "isequal(%s, %s)", "(%s < %s <= %s)"])
    if choose.chance(0.3):
        return form % tuple(any_number(scope, depth) for _ in range(form.count("%s")))
    return operands(scope, choose.pick(choose.numbers), depth, form)


def parity(scope: Scope, _type: Type, depth: int) -> str:
    if scope.indices:
        return scope.choose.pick(["isodd(%s)", "(%s == 2)", "(%s > 2)", "(%s %% 3 == 0)"]) % scope.choose.pick(scope.indices)
    return f"isodd({expression(scope, INT, depth)})"


def logic(scope: Scope, type: Type, depth: int) -> str:
    forms = ["(%s && %s)", "(%s || %s)", "(%s && %s)", "(%s || %s)", "(!%s)", "(%s & %s)", "(%s | %s)", "xor(%s, %s)"]
    return operands(scope, type, depth + 1, scope.choose.pick(forms))


def type_test(scope: Scope, _type: Type, _depth: int) -> str | None:
    place = scope.place(lambda each: isinstance(each.type, Union))
    if not place:
        return None
    member = scope.choose.pick(place.type.members).name
    test = scope.choose.pick([f"isa {member}", f"isa {member}", "isa Integer", "isa Union{Nothing, AbstractFloat}",
                              "!== nothing"])
    return f"({spelled(scope, place)} {test})"


def identity_test(scope: Scope, _type: Type, depth: int) -> str | None:
    place = scope.place(lambda each: not each.type.holds_floats())
    return place and f"({spelled(scope, place)} === {expression(scope, place.type, depth)})"


def overflow_test(scope: Scope, _type: Type, depth: int) -> str:
    type = scope.choose.pick([each for each in scope.choose.numbers if isinstance(each, Integer)])
    return operands(scope, type, depth, f"Base.{scope.choose.pick(['add', 'sub', 'mul'])}_with_overflow(%s, %s)[2]")


# ---- Others

def construction(scope: Scope, type: Type, depth: int) -> str:
    return fresh(scope, type, depth)


def array_copy(scope: Scope, type: Array, depth: int) -> str:
    forms = ["copy(%s)", *(["reverse(%s)", "%s[1:end]"] if isinstance(type, Vector) else ["%s[:, :]"])]
    if isinstance(type.element, (Integer, Float)):
        forms += [f"(%s .+ {type.element.simplest})", "map(-, %s)"]
    return operands(scope, type, depth, scope.choose.pick(forms))


def comprehension(scope: Scope, type: Array, depth: int) -> str | None:
    item = Place(scope.choose.name("x"), INT)
    body = expression(scope.closure(None, item), type.element, depth + 1)
    shape = "1:2, _ in 1:2" if isinstance(type, Matrix) else f"1:{scope.choose.between(1, 5)}"
    return f"{type.element.name}[{body} for {item.text} in {shape}]"


def text_of_number(scope: Scope, _type: Type, depth: int) -> str:
    return f"string({expression(scope, INT, depth)})"


EVERY_TYPE = {conditional: 3, function_call: 5, closure_call: 8, narrowing: 4, assignment_as_value: 0.6,
              block_as_value: 0.4, try_as_value: 0.5, hidden_from_inference: 0.7, through_tuple: 0.5, detour: 0.5}
NUMBER = EVERY_TYPE | {arithmetic: 12, conversion: 4, measure: 1, fold_of_closure: 0.4}
INTEGER = NUMBER | {bit_operation: 4, shift: 3, division: 3, checked_operation: 4}
FLOAT = NUMBER | {float_operation: 7}
TRUTH = EVERY_TYPE | {comparison: 14, parity: 10, logic: 6, type_test: 8, identity_test: 3, overflow_test: 1}
OBJECT = EVERY_TYPE | {construction: 8, detour: 3}


def rules_for(type: Type) -> Rules:
    match type:
        case Integer():
            return INTEGER
        case Float():
            return FLOAT
        case Union(is_any_number=True):
            return OBJECT | {arithmetic: 16}
        case Union():
            return OBJECT | {conditional: 12}
        case Array():
            return OBJECT | {array_copy: 2, comprehension: 1}
    return TRUTH if type is BOOL else OBJECT | {text_of_number: 3} if type is STRING else OBJECT
