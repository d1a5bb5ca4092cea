"""What a statement of a random nest may name, and random subscripts, values and conditions made of it."""
from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from program import Dice

ELEMENT_SIZES = {"unsigned": 4, "unsigned char": 1, "unsigned short": 2, "unsigned long": 8, "Record": 16}
MEMBERS = ("key", "weight", "pair[0]", "pair[1]", "tag")

PRELUDE = """\
#include <stddef.h>
/* No padding, since C leaves open whether an assignment copies it. */
typedef struct { unsigned key; unsigned char tag, unused; unsigned short weight; unsigned pair[2]; } Record;
#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
static inline int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
static inline unsigned mix(unsigned x, unsigned y) { return (x ^ y >> 7) * 2654435761u + y; }
static inline unsigned padded(const unsigned *from, long at, long count) {
    if (at < 0 || at >= count)
        return 0;
    return from[at];
}
static inline void put(unsigned *to, long at, unsigned value) { to[at] = value; }
"""


@dataclass(frozen=True)
class Array:
    name: str
    element: str


@dataclass(frozen=True)
class Counter:
    """Its values lie below `bound`, and seldom below 0."""
    name: str
    type: str
    bound: str

    @property
    def signed(self) -> str:
        """For subscripts that may go below zero."""
        return {"unsigned": f"(int){self.name}", "size_t": f"(long){self.name}"}.get(self.type, self.name)


@dataclass
class Function:
    """What the statements of one function share."""
    dice: Dice
    arrays: list[Array]
    declarations: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)  # scalars that go into the function's value
    written: set[str] = field(default_factory=set)
    depth: int = 1  # of the deepest loop whose length follows the sizes
    independent: bool = True
    names: int = 0

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def result(self, stem: str, start: str, type_name: str = "unsigned") -> str:
        name = self.fresh(stem)
        self.declarations.append(f"{type_name} {name} = {start};")
        self.results.append(name)
        return name


@dataclass(frozen=True)
class Scope:
    function: Function
    inputs: tuple[Array, ...]
    counters: tuple[Counter, ...] = ()
    values: tuple[str, ...] = ("salt",)
    wild: bool = False  # no care is taken to keep the iterations independent

    @property
    def dice(self) -> Dice:
        return self.function.dice

    def with_counter(self, counter: Counter) -> Scope:
        return replace(self, counters=(*self.counters, counter))

    def with_value(self, value: str) -> Scope:
        return replace(self, values=(*self.values, value))

    def counter(self) -> Counter:
        return self.counters[-1] if self.dice.chance(0.5) else self.dice.choice(self.counters)

    def element(self, array: Array, subscript: str) -> str:
        if array.element == "Record":
            return f"{array.name}[{subscript}].{self.dice.choice(MEMBERS)}"
        return f"*({array.name} + ({subscript}))" if self.dice.chance(0.08) else f"{array.name}[{subscript}]"

    def linearised(self) -> str:
        """Distinct for all values of the counters, if the leading dimensions are large enough."""
        counters = list(self.counters)
        if self.dice.chance(0.25):
            self.dice.shuffle(counters)
        text = counters[0].name
        for counter in counters[1:]:
            outer = text if text.isidentifier() else f"({text})"
            size = self.dice.pick(counter.bound, "ld")
            text = self.dice.pick(f"{outer} * {size} + {counter.name}", f"{counter.name} + {size} * {outer}")
        return text

    def distinct(self) -> str:
        """A subscript at which no two iterations meet."""
        dice, first = self.dice, self.counters[0]
        if len(self.counters) > 1:
            flat = self.linearised()
            return dice.weighted((8, flat), (1, f"{flat} + {dice.randint(1, 3)}"), (1, f"2 * ({flat})"))
        i = first.signed
        return dice.weighted((8, first.name), (1, f"{i} + off"), (2, f"{i} * inc"), (1, f"{first.bound} - 1 - {i}"),
                             (1, f"-{i}"), (2, f"{dice.randint(2, 4)} * {first.name} + {dice.randint(0, 3)}"))

    def affine(self) -> str:
        dice = self.dice
        counters = dice.sample(self.counters, min(len(self.counters), dice.pick(1, 1, 2, 3)))
        terms = [counter.signed + dice.pick("", "", "", "", " * 2", " * 3", " * -1", " * inc") for counter in counters]
        text = terms[0] + "".join(dice.pick(" + ", " + ", " - ") + term for term in terms[1:])
        return text + dice.pick("", "", " + 1", " - 1", " + 2", " - 3", " + off", " - off")

    def subscript(self) -> str:
        dice, counter = self.dice, self.counter()
        i, bound, small = counter.signed, counter.bound, dice.randint(2, 7)
        makers: list[tuple[float, Callable[[], str]]] = [
            (5, lambda: counter.name),
            (5, self.affine),
            (4, self.distinct),
            (2, lambda: self.linearised() + dice.pick(" + 1", " + ld", " + 2 * ld + 1")),
            (2, lambda: f"({self.affine()}) {dice.pick('/', '%')} {dice.pick(str(small), 'div', f'-{small}')}"),
            (1, lambda: dice.pick(f"({i} + 1) % {bound}", f"({i} + {bound} - 1) % {bound}",
                                  f"{i} / div * ld + {i} % div", f"{i} % div * ld + {i} / div")),
            (2, lambda: dice.pick(f"({self.affine()}) >> {small // 2}", f"{counter.name} << {small // 2}",
                                  f"({self.affine()}) & {dice.pick(1, 7, 12, 63, -2, -8)}", f"{i} ^ {small}",
                                  f"{i} | {small}", f"{i} + (1 << div % 4)", f"{i} >> div % 4")),
            (2, lambda: dice.pick(f"clamp({self.affine()}, 0, {bound} - 1)", f"MIN({i} + {small}, {bound} - 1)",
                                  f"MAX({i} - {small}, 0)", f"{i} > 0 ? {i} - 1 : {bound} - 1",
                                  f"{i} < off ? off - {i} : {i} - off")),
            (3, self.indirect),
            (0.7, lambda: dice.pick("0", "off", f"{bound} - 1", str(small))),
            (0.5, lambda: dice.pick(f"({i} * {i}) % 101", f"(unsigned char)({self.affine()})",
                                    f"(signed char)({i} * 5)", f"{i} % 32 * ({i} % 32 + 1) / 2")),
            (0.7, lambda: f"{self.value(0)} {dice.pick('& 15', '% 37u', '% (unsigned)div')}"),
        ]
        return dice.weighted(*makers)()

    def indirect(self) -> str:
        dice = self.dice
        table, at = dice.pick("idx", "idx", "perm"), dice.pick(self.counter().name, self.affine(), self.linearised())
        return dice.weighted((6, f"{table}[{at}]"), (1, f"{table}[{at}] + {self.counter().signed}"),
                             (1, f"{table}[{at}] * 2 - off"), (1, f"perm[idx[{at}]]"), (0.5, f"{table}[{at}] / div"))

    def load(self) -> str:
        dice, array = self.dice, self.dice.choice(self.inputs)
        if dice.chance(0.12):
            return self.guarded_load(array)
        element = self.element(array, self.subscript())
        return element if array.element == "unsigned" else f"(unsigned){element}"

    def guarded_load(self, array: Array) -> str:
        """The guard is all that keeps it inside the array."""
        dice, counter = self.dice, self.counter()
        i, bound, step = counter.signed, counter.bound, dice.randint(1, 3)
        if array.element == "unsigned" and dice.chance(0.4):
            return f"padded({array.name}, {self.affine()}, {bound})"
        guard, at = dice.pick((f"{i} >= {step}", f"{i} - {step}"), (f"{i} + {step} < {bound}", f"{i} + {step}"),
                              (f"{i} != 0", f"{i} - 1"), (f"{i} != {bound} - 1", f"{i} + 1"), ("flag", i),
                              (f"idx[{i}] < 150", f"idx[{i}]"), (f"(unsigned)({i} - off) < {bound}", f"{i} - off"))
        return f"({guard} ? (unsigned){self.element(array, at)} : {step}u)"

    def value(self, depth: int = 1) -> str:
        """An expression of type unsigned."""
        dice = self.dice
        if depth <= 0 or dice.chance(0.25):
            if dice.chance(0.65):
                return self.load()
            return dice.weighted((3, self.values[-1]), (2, dice.choice(self.values)),
                                 (2, f"(unsigned){self.counter().name}"), (1, f"{dice.randint(1, 99)}u"))
        left, right = self.value(depth - 1), self.value(depth - 1)
        if dice.chance(0.1):
            return f"({self.condition()} ? {left} : {right})"
        return dice.weighted((6, f"({left} {dice.pick('+', '+', '-', '^', '*')} {right})"),
                             (1, f"mix({left}, {right})"), (1, f"({left} * 31u + {right})"),
                             (1, f"({left} >> {dice.randint(1, 9)})"))

    def condition(self, compound: bool = True) -> str:
        dice, counter = self.dice, self.counter()
        i, relation = counter.signed, dice.pick("<", "<=", ">", ">=", "!=", "==")
        if compound and dice.chance(0.2):
            text = f"({self.condition(False)}) {dice.pick('&&', '||')} ({self.condition(False)})"
            return f"!({text})" if dice.chance(0.2) else text
        if dice.chance(0.4):
            return dice.pick(f"{self.load()} & {dice.pick(1, 2, 3)}", f"{self.load()} % 3u == 0",
                             f"{self.load()} {relation} {self.value(0)}")
        limit = dice.pick("0", "1", "5", "off", f"{counter.bound} - 1", f"{counter.bound} / 2", self.counter().signed)
        return dice.weighted((4, f"{i} {relation} {limit}"), (2, f"{self.affine()} {relation} {limit}"), (1, "flag"),
                             (2, f"{i} % {dice.pick('2', '3', 'div')} {dice.pick('==', '!=')} {dice.pick(0, 1)}"))
