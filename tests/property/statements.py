"""Random loop bodies: private work that yields values, then the effects that use them."""
from collections.abc import Callable
from dataclasses import replace

from loops import random_loop
from program import block
from scope import Array, Counter, Scope

Lines = list[str]


def private(scope: Scope, start: str) -> tuple[str, str]:
    """A temporary, declared here or outside the loops, and the statement that sets it."""
    if scope.dice.chance(0.65):
        name = scope.function.fresh("t")
        return name, f"unsigned {name} = {start};"
    name = scope.function.result("t", "5")
    if scope.dice.chance(0.5):
        scope.function.results.remove(name)
    return name, f"{name} = {start};"


def temporary(scope: Scope) -> tuple[str, Lines]:
    name, line = private(scope, scope.value())
    if scope.dice.chance(0.3):
        return name, [line, *block(f"if ({scope.condition()})", [f"{name} ^= {scope.value(0)};"])]
    return name, [line]


def inner_loop(scope: Scope) -> tuple[str, Lines]:
    dice = scope.dice
    name, line = private(scope, dice.pick("0", "salt"))
    loop = random_loop(scope, dice.pick("m", "k", "3"))
    inner = scope.with_counter(loop.counter)
    body = [dice.pick(f"{name} += {inner.value()};", f"{name} = {name} * 3u + {inner.value(0)};")]
    if dice.chance(0.45):
        jump = dice.pick("break;", "continue;") if loop.may_continue else "break;"
        at = dice.randint(0, 1)
        body[at:at] = block(f"if ({inner.condition()})", [jump])
    return name, [line, *loop.around(body)]


def sparse_row(scope: Scope) -> tuple[str, Lines]:
    name, line = private(scope, "0")
    i, at, array = scope.counter().name, scope.function.fresh("e"), scope.dice.choice(scope.inputs)
    term = scope.element(array, scope.dice.pick(at, f"idx[{at}]"))
    return name, [line, *block(f"for (int {at} = starts[{i}]; {at} < starts[{i} + 1]; {at}++)", [f"{name} += {term};"])]


def walk(scope: Scope) -> tuple[str, Lines]:
    dice, array = scope.dice, scope.dice.choice(scope.inputs)
    name, line = private(scope, "0")
    pointer, count = scope.function.fresh("from"), dice.pick("k", "3")
    term = f"{pointer}->key" if array.element == "Record" else f"*{pointer}"
    left = scope.function.fresh("left")
    heading = dice.pick(f"for (int {left} = {count}; {left} > 0; {left}--, {pointer} += {dice.pick('1', 'inc', '-1')})",
                        f"for (const {array.element} *end = {pointer} + {count}; {pointer} {dice.pick('<', '!=')} end;"
                        f" {pointer}++)")
    return name, [line, f"const {array.element} *{pointer} = {array.name} + ({scope.subscript()});",
                  *block(heading, [f"{name} = {name} * 5u + {term};"])]


def scratch(scope: Scope) -> tuple[str, Lines]:
    dice, function, size = scope.dice, scope.function, scope.dice.randint(2, 5)
    array, at = function.fresh("scratch"), function.fresh("s")
    lines = [f"unsigned {array}[{size}];"]
    if dice.chance(0.35):
        lines = []
        function.declarations.append(f"unsigned {array}[{size}] = {{1, 2}};")
        function.results += [f"{array}[{size - 1}]"] * dice.chance(0.3)
    filled = size - (scope.wild and not lines and dice.chance(0.5))
    fill = scope.with_counter(Counter(at, "int", str(size))).value(0)
    function.depth = max(function.depth, len(scope.counters) + 1)
    lines += block(f"for (int {at} = 0; {at} < {filled}; {at}++)", [f"{array}[{at}] = {fill};"])
    if dice.chance(0.5):
        lines.append(f"{array}[{scope.value(0)} % {size}u] += {scope.value(0)};")
    name, line = private(scope, f"{array}[{scope.value(0)} % {size}u] + {array}[{dice.randrange(size)}]")
    return name, [*lines, line]


def guarded(scope: Scope, lines: Lines, probability: float = 0.25) -> Lines:
    return block(f"if ({scope.condition()})", lines) if scope.dice.chance(probability) else lines


def store(scope: Scope, output: Array) -> Lines:
    dice = scope.dice
    at = scope.subscript() if scope.wild and dice.chance(0.6) else scope.distinct()
    target, value = scope.element(output, at), f"{scope.values[-1]} + {scope.value()}"
    if output.element == "unsigned" and dice.chance(0.06):
        return guarded(scope, [f"put({output.name}, {at}, {value});"])
    twins = [array for array in scope.inputs if array.element == output.element == "Record"]
    if twins and dice.chance(0.3):
        return guarded(scope, [f"{output.name}[{at}] = {dice.choice(twins).name}[{scope.subscript()}];"])
    if len(scope.counters) == 2 and dice.chance(0.1):
        grid, (row, column) = scope.function.fresh("grid"), dice.sample(scope.counters, 2)
        return [f"{output.element} (*{grid})[ld] = (void *){output.name};",
                f"{scope.element(Array(f'{grid}[{row.name}]', output.element), column.name)} = {value};"]
    if dice.chance(0.1):
        pointer = scope.function.fresh("to")
        return [f"{output.element} *{pointer} = &{output.name}[{at}];",
                *guarded(scope, [f"{scope.element(Array(pointer, output.element), '0')} = {value};"])]
    if dice.chance(0.12):
        return block(f"if ({scope.condition()})", [f"{target} = {value};"])[:-1] + \
            block("} else", [f"{scope.element(output, at)} {dice.pick('=', '^=')} {scope.value(0)};"])
    return guarded(scope, [dice.weighted((6, f"{target} = {value};"), (2, f"{target} += {value};"),
                                         (1, f"{target} = {target} * 3u + {value};"))])


def reduction(scope: Scope, _: Array) -> Lines:
    dice, function, value = scope.dice, scope.function, scope.value()
    total = function.result("r", dice.pick("0", "1", "salt"), dice.weighted((6, "unsigned"), (2, "unsigned long"),
                                                                            (1, "unsigned char")))
    if dice.chance(0.65):
        return guarded(scope, [dice.pick(
            f"{total} += {value};", f"{total} = {total} + {value};", f"{total} -= {value};", f"{total} ^= {value};",
            f"{total} *= {value} | 1u;", f"{total} |= 1u << {value} % 32u;", f"{total} &= ~(1u << {value} % 32u);",
            f"{total}++;", f"{total} = {total} && {value};", f"{total} = {total} || {value} == 3u;",
            f"{total} = MAX({total}, {value});")])
    function.declarations[-1] = f"unsigned {total} = {dice.pick('0', 'salt', '-1u')};"
    name, line = private(scope, value + dice.pick("", " % 7u"))
    update = [f"{total} = {name};"]
    if dice.chance(0.6):
        update.append(f"{function.result('where', '-1', 'long')} = {scope.counter().name};")
    return [line, *guarded(scope, block(f"if ({name} {dice.pick('<', '>', '<=', '>=')} {total})", update))]


def scatter_add(scope: Scope, output: Array) -> Lines:
    dice = scope.dice
    at = dice.pick(f"idx[{scope.linearised()}]", f"{scope.load()} & 15", f"{scope.load()} % 300u", scope.subscript())
    target = f"{output.name}[{at}]" + (".key" if output.element == "Record" else "")
    scope.function.independent &= output.element in ("unsigned", "Record")
    return guarded(scope, [dice.weighted((2, f"{target}++;"), (4, f"{target} += {scope.value()};"),
                                         (2, f"{target} {dice.pick('-=', '|=', '^=', '&=')} {scope.value(0)};"))])


def scan(scope: Scope, output: Array) -> Lines:
    dice = scope.dice
    total = scope.function.result("running", dice.pick("0", "salt"))
    value = scope.value()
    step = dice.weighted((4, f"{total} += {value};"), (1, f"{total} ^= {value};"),
                         (1, f"{total} = MAX({total}, {value});"))
    parts = [guarded(scope, [step], 0.15), [f"{scope.element(output, scope.distinct())} = {total};"]]
    dice.shuffle(parts)
    scope.function.independent &= len(scope.counters) == 1
    return parts[0] + parts[1]


def compaction(scope: Scope, output: Array) -> Lines:
    dice = scope.dice
    count = scope.function.result("count", dice.pick("0", "0", "div"), dice.pick("int", "int", "size_t", "unsigned"))
    append = dice.pick([f"{scope.element(output, count + '++')} = {scope.value()};"],
                       [f"{scope.element(output, count)} = {scope.value()};", f"{count}++;"])
    scope.function.independent &= len(scope.counters) == 1
    if dice.chance(0.25):
        return block(f"for (unsigned copies = {scope.load()} % 3u; copies > 0; copies--)", append)
    return guarded(scope, append, 0.9)


def walking_store(scope: Scope, output: Array) -> Lines:
    """Through a pointer that moves on from one iteration to the next."""
    dice, function = scope.dice, scope.function
    pointer = function.fresh("out")
    function.declarations.append(f"{output.element} *{pointer} = {output.name};")
    if dice.chance(0.3):
        function.declarations.append(f"{output.element} *{pointer}_start = {pointer};")
        function.results.append(f"({pointer} - {pointer}_start)")
    function.independent &= len(scope.counters) == 1
    target = f"{pointer}->key" if output.element == "Record" else f"*{pointer}"
    step = dice.pick(f"{pointer}++;", f"{pointer}++;", f"{pointer}--;", f"{pointer} += inc;", f"{pointer} += 2;")
    return guarded(scope, [f"{target} = {scope.value()};", step], 0.15)


def last_value(scope: Scope, _: Array) -> Lines:
    return guarded(scope, [f"{scope.function.result('last', '9')} = {scope.value(0)};"], 0.6)


def carried(scope: Scope, output: Array) -> Lines:
    """A scalar that passes between iterations, often only nearly as an idiom would have it."""
    dice = scope.dice
    name = scope.function.result("carry", "salt")
    value = scope.value(0)
    update = dice.pick(f"{name} = {value};", f"{name} = {name} * 3u + {value};", f"{name} += 3u;",
                       f"{name} = {value} - {name};", f"{name} += {name} >> 3 ^ {value};", f"{name} += {value};")
    parts = [guarded(scope, [update], 0.4), store(scope.with_value(name), output)]
    if dice.chance(0.4):
        parts.append(guarded(scope, [dice.pick(f"{name} = 0;", f"{name} ^= 5u;", f"{name} *= 3u;")], 0.7))
    dice.shuffle(parts)
    return [line for part in parts for line in part]


def recurrence(scope: Scope, output: Array) -> Lines:
    i = scope.counter().signed
    other = i + scope.dice.pick(" - 1", " - 1", " + 1", " - 2", " + off", " + n")
    return [f"{scope.element(output, i)} = {scope.element(output, other)} + {scope.value(0)};"]


def index_store(scope: Scope, _: Array) -> Lines:
    scope.function.written.add("idx")
    return [f"idx[{scope.distinct()}] = (int)({scope.value(0)} % 200u);"]


def row_alias(scope: Scope) -> tuple[Scope, Lines]:
    """A local pointer into an input becomes one more input."""
    dice, array = scope.dice, scope.dice.choice(scope.inputs)
    row, i = Array(scope.function.fresh("row"), array.element), scope.counter().signed
    twin = dice.choice([other for other in scope.inputs if other.element == array.element])
    start = dice.weighted((4, f"{array.name} + {i} * ld"), (1, f"&{array.name}[idx[{i}] * k]"),
                          (1, f"flag ? {array.name} : {twin.name}"), (1, f"{i} & 1 ? {array.name} + 1 : {twin.name}"))
    return replace(scope, inputs=(*scope.inputs, row, row)), [f"const {row.element} *{row.name} = {start};"]


def private_work(scope: Scope) -> tuple[Scope, Lines]:
    lines: Lines = []
    for _ in range(scope.dice.weighted((5, 0), (4, 1), (1, 2))):
        shallow = len(scope.counters) < 3
        maker = scope.dice.weighted((4, temporary), (4 * shallow, inner_loop), (1, sparse_row), (1, walk),
                                    (1.5 * shallow, scratch))
        name, more = maker(scope)
        scope, lines = scope.with_value(name), lines + more
    return scope, lines


def effect(scope: Scope, output: Array) -> Lines:
    makers: list[tuple[float, Callable[[Scope, Array], Lines]]] = [
        (14, store), (3, reduction), (2, scatter_add), (1, scan), (1, compaction), (1, walking_store),
        (0.6, last_value)]
    if scope.wild:
        makers += [(3, carried), (3, recurrence), (0.7, index_store)]
    maker = scope.dice.weighted(*makers)
    if maker not in (reduction, last_value, index_store):
        scope.function.written.add(output.name)
    return maker(scope, output)
