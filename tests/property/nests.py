"""Random compute functions: loop nests with host code around them, and calls with random sizes and aliasing."""
import re

from loops import random_loop
from program import Argument, Call, Contents, Dice, Program, block, entry
from scope import ELEMENT_SIZES, Array, Function, Scope
from statements import Lines, effect, private_work, row_alias

SCALARS = ("n", "m", "k", "ld", "inc", "off", "div", "flag", "steps", "salt")
TABLES = {"idx": Contents.INDEXES, "perm": Contents.PERMUTATION, "starts": Contents.OFFSETS}


def loops(scope: Scope, bounds: list[str], outputs: list[Array]) -> Lines:
    dice = scope.dice
    loop = random_loop(scope, bounds[0])
    scope, body = scope.with_counter(loop.counter), []
    if loop.may_continue and dice.chance(0.08):
        body += block(f"if ({scope.condition()})", ["continue;"])
    if dice.chance(0.1):
        scope, alias = row_alias(scope)
        body += alias
    if len(bounds) == 1 or dice.chance(0.25):
        scope, work = private_work(scope)
        body += work
    if len(bounds) == 1:
        for output in outputs:
            body += effect(scope, output)
    elif len(outputs) > 1 and dice.chance(0.5):
        parts = [loops(scope, bounds[1:], outputs[1:]), effect(scope, outputs[0])]
        dice.shuffle(parts)
        body += parts[0] + parts[1]
    else:
        body += loops(scope, bounds[1:], outputs)
    if scope.wild and dice.chance(0.1):
        body += block(f"if ({scope.condition()})", ["break;"])
    return loop.around(body)


def pointer_loop(scope: Scope, output: Array) -> Lines:
    """A loop with no counter but its pointers."""
    dice, source = scope.dice, scope.dice.choice(scope.inputs)
    to, at = scope.function.fresh("to"), scope.function.fresh("from")
    scope.function.written.add(output.name)
    heading, step = dice.pick(
        (f"for ({output.element} *{to} = {output.name}; {to} {dice.pick('<', '!=')} {output.name} + n; {to}++)", ""),
        (f"for ({output.element} *{to} = {output.name} + n; {to} > {output.name};)", f"{to}--; "))
    term = scope.element(Array(at, source.element), dice.pick("0", "0", "1", "off"))
    return [f"const {source.element} *{at} = {source.name};",
            *block(heading, [f"{step}{scope.element(Array(to, output.element), '0')} += salt ^ {term};",
                             dice.pick(f"{at}++;", f"{at}--;", f"{at} += inc;")])]


def nest(function: Function) -> Lines:
    dice = function.dice
    arrays = dice.sample(function.arrays, len(function.arrays))
    count, wild = dice.weighted((3, 1), (1, 2)), dice.chance(0.25)
    outputs, inputs = arrays[:count], arrays[count:]
    if wild:
        function.independent = False
        outputs, inputs = dice.choices(arrays[:2], k=count), dice.pick(inputs, arrays)
    if dice.chance(0.03):
        return pointer_loop(Scope(function, tuple(inputs)), outputs[0])
    bounds = dice.weighted((11, ["n"]), (5, ["n", "m"]), (1.5, ["n", "n"]), (2, ["n", "m", "k"]))
    earlier = [name for name in function.results if re.fullmatch(r"(r|running|last|carry)\d+", name)]
    values = ("salt", *(f"(unsigned){name}" for name in earlier))
    return loops(Scope(function, tuple(inputs), values=values, wild=wild), bounds, outputs)


def host_statement(function: Function) -> Lines:
    dice, scope = function.dice, Scope(function, ())
    array = dice.choice(function.arrays)
    element = scope.element(array, dice.pick("0", "1", "n / 2", "n - 1", "off"))
    if dice.chance(0.45):
        return [f"salt += {element};"]
    if dice.chance(0.2):
        function.written.add("idx")
        return [f"idx[{dice.pick('0', 'n / 2')}] = {dice.pick('230', '-9', '(int)(salt % 260u)')};"]
    function.written.add(array.name)
    return [f"{element} {dice.pick('=', '+=')} salt;"]


def time_loop(function: Function, body: Lines) -> Lines:
    first, second = function.arrays[:2]
    if first.element == second.element and function.dice.chance(0.75):
        function.written |= {first.name, second.name}
        body = [*body, f"{first.element} *swap = {first.name};", f"{first.name} = {second.name};",
                f"{second.name} = swap;"]
    return block("for (int step = 0; step < steps; step++)", body)


def function_body(function: Function) -> Lines:
    dice = function.dice
    body = nest(function)
    for _ in range(dice.weighted((16, 0), (3, 1), (0.6, 2))):
        body += host_statement(function) * dice.chance(0.5) + nest(function)
    if dice.chance(0.15):
        body += host_statement(function)
    if dice.chance(0.12):
        body = time_loop(function, body)
    digest = ["unsigned long digest = salt;"]
    digest += [f"digest = digest * 1000003 + (unsigned long){name};" for name in function.results]
    return [*function.declarations, *body, *digest, "return digest;"]


def sizes(dice: Dice, depth: int, ordinary: bool) -> dict[str, int]:
    """Ordinary sizes leave independent what was made so; the others need not."""
    largest = {1: dice.pick(70, 300, 1100, 2500), 2: 45}.get(depth, 17)
    n, m, k = dice.randint(14, largest), dice.randint(6, min(largest, 24)), dice.randint(3, 7)
    ld = (max(n, m, k) if depth > 1 else m) + dice.pick(0, 0, 1, 5)
    inc, steps, off = dice.pick(1, 2, 3, -1, -2), dice.randint(1, 3), dice.randint(-4, 6)
    if not ordinary:
        n, m, k = (dice.pick(size, size, size, size, dice.randint(0, 3)) for size in (n, m, k))
        ld, inc, steps = dice.pick(ld, ld, m, m - 1, 1, 0, -ld), dice.pick(inc, inc, 0), dice.randint(0, 4)
        off = dice.pick(off, off, 0, n, -n)
    div = dice.randint(1, 3 if ordinary else 9)
    return dict(zip(SCALARS, (n, m, k, ld, inc, off, div, dice.randint(0, 1), steps, dice.getrandbits(32))))


def overlap(dice: Dice, arguments: list[Argument], elements: list[str], scalars: dict[str, int]) -> None:
    """Makes two arguments of one type share an array: in place, shifted a little, end to end or interleaved."""
    pairs = [(a, b) for a in range(len(elements)) for b in range(a) if elements[a] == elements[b] != "int"]
    if pairs:
        guest, owner = dice.choice(pairs)
        n, ld = scalars["n"], abs(scalars["ld"])
        distance = dice.pick(0, 0, 0, 1, 1, 2, 3, n, max(n - 1, 0), n + 1, ld, n * ld if n < 50 else n // 2)
        arguments[guest].owner = owner
        arguments[dice.pick(guest, owner)].shift = distance * arguments[guest].element_size


def random_call(function: Function, pointers: list[Array], ordinary: bool, aliased: bool) -> Call:
    dice = function.dice
    scalars = sizes(dice, function.depth, ordinary)
    arguments = [Argument(TABLES.get(array.name, dice.weighted((3, Contents.RANDOM), (1, Contents.SPARSE))),
                          ELEMENT_SIZES.get(array.element, 4), number) for number, array in enumerate(pointers)]
    if aliased:
        overlap(dice, arguments, [array.element for array in pointers], scalars)
    return Call(scalars, arguments, dice.getrandbits(32), keeps=dice.chance(0.12))


def definition(seed: int, function: Function, pointers: list[Array], body: Lines) -> Lines:
    """The pointers arrive as parameters, or as the members of a struct."""
    dice, text = function.dice, "\n".join(body)
    size_type = dice.weighted((5, "int"), (1, "long"))
    types = {"n": size_type, "m": size_type, "ld": dice.pick("int", size_type), "salt": "unsigned"}
    scalars = [name for name in SCALARS if re.search(rf"\b{name}\b", text)]
    parameters = [f"{types.get(name, 'int')} {name}" for name in scalars]
    passed = [f"s[{SCALARS.index(name)}]" for name in scalars]
    members = [f"{'const ' * (array.name not in function.written and dice.chance(0.6))}{array.element} *{array.name}"
               for array in pointers]
    addresses = [f"(void *)p[{number}]" for number in range(len(pointers))]
    before: Lines = []
    if pointers and dice.chance(0.1):
        before = [f"typedef struct {{ {'; '.join(members)}; }} Arrays{seed};"]
        members, addresses = [f"Arrays{seed} *all"], [f"&(Arrays{seed}){{{', '.join(addresses)}}}"]
        body = [re.sub(rf"\b({'|'.join(array.name for array in pointers)})\b", r"all->\1", line) for line in body]
    heading = f"KILN_COMPUTE static unsigned long nest_{seed}({', '.join(parameters + members)})"
    return [*before, *block(heading, body), *entry(seed, [f"return nest_{seed}({', '.join(passed + addresses)});"])]


def generate(seed: int) -> Program:
    dice = Dice(seed)
    usual = dice.weighted((6, "unsigned"), (3, dice.choice(list(ELEMENT_SIZES))))
    arrays = [Array(name, usual if dice.chance(0.8) else dice.choice(list(ELEMENT_SIZES))) for name in "abcd"]
    function = Function(dice, arrays[:dice.pick(3, 3, 4)])
    body = function_body(function)
    pointers = [array for array in function.arrays + [Array(name, "int") for name in TABLES]
                if re.search(rf"\b{array.name}\b", "\n".join(body))]
    calls = [random_call(function, pointers, ordinary, aliased)
             for ordinary, aliased in ((True, False), (True, True), (False, False), (False, True))]
    return Program(seed, "\n".join(definition(seed, function, pointers, body)) + "\n", calls, function.independent)
