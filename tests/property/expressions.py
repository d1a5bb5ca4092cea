"""Random integer expressions over every type, free of undefined behaviour by construction.

Each expression carries its type and an interval that holds its value. An operand whose interval would allow an
overflow, a division by zero or a shift too far is narrowed first. Where C leaves a choice open, gcc's is taken.
"""
from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from program import Argument, Call, Contents, Dice, Program, block, entry

PRELUDE = """\
enum colour { RED, GREEN = 5, BLUE = 200 };
enum slope { FALLING = -7, LEVEL, RISING = 1000 };
enum __attribute__((packed)) small { NONE, ALL = 255 };
"""
ROWS = 256
RESULTS = 8


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def high(self) -> int:
        return (1 << self.bits - self.signed) - 1

    def holds(self, low: int, high: int) -> bool:
        return self.low <= low and high <= self.high

    def promoted(self) -> Type:
        return INT if self.bits < 32 else {32: (UINT, INT), 64: (ULONG, LONG)}[self.bits][self.signed]


INT, UINT = Type("int", 32, True), Type("unsigned", 32, False)
LONG, ULONG = Type("long", 64, True), Type("unsigned long", 64, False)
TYPES = [INT, UINT, LONG, ULONG, Type("long long", 64, True), Type("unsigned long long", 64, False),
         Type("short", 16, True), Type("unsigned short", 16, False), Type("signed char", 8, True),
         Type("unsigned char", 8, False), Type("_Bool", 1, False), Type("enum colour", 32, False),
         Type("enum slope", 32, True), Type("enum small", 8, False)]
SUFFIXES = {INT: [""], UINT: ["u"], LONG: ["L", "LL"], ULONG: ["UL", "ULL"]}


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    low: int
    high: int


def wrapped(text: str, of: Type, low: int, high: int) -> Value:
    return Value(text, of, low, high) if of.holds(low, high) else anything(text, of)


def anything(text: str, of: Type) -> Value:
    return Value(text, of, of.low, of.high)


def common(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions."""
    return max(left.promoted(), right.promoted(), key=lambda of: (of.bits, not of.signed))


def extremes(operator: str, left: Value, right: Value) -> tuple[int, int]:
    corners = [{"+": a + b, "-": a - b, "*": a * b}[operator]
               for a in (left.low, left.high) for b in (right.low, right.high)]
    return min(corners), max(corners)


class Writer:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.variables: list[Value] = []

    def constant(self) -> Value:
        dice = self.dice
        if dice.chance(0.15):
            return dice.pick(Value("GREEN", INT, 5, 5), Value("FALLING", INT, -7, -7), Value("'A'", INT, 65, 65),
                             Value("sizeof(short)", ULONG, 2, 2), Value("0x80000000", UINT, 1 << 31, 1 << 31),
                             Value("2147483648", LONG, 1 << 31, 1 << 31))
        of = dice.pick(INT, INT, INT, UINT, LONG, ULONG)
        number = dice.pick(dice.randint(0, 9), dice.getrandbits(dice.randint(1, of.bits - 1)), of.high,
                           (1 << dice.randrange(of.bits - 1)) - dice.randint(0, 1))
        text = f"{number}{dice.choice(SUFFIXES[of])}"
        if of.signed and dice.chance(0.35):
            return Value(f"(-{text} - 1)", of, -number - 1, -number - 1)
        return Value(text, of, number, number)

    def narrowed(self, value: Value) -> Value:
        of = value.type.promoted()
        if self.dice.chance(0.3):
            return self.cast(value, self.dice.choice([small for small in TYPES if 1 < small.bits < of.bits]))
        by = self.dice.pick(1, 2, of.bits // 2)
        return Value(f"({value.text} >> {by})", of, value.low >> by, value.high >> by)

    def cast(self, value: Value, to: Type) -> Value:
        return wrapped(f"({to.name}){value.text}", to, value.low, value.high)

    def not_overflowing(self, operator: str, left: Value, right: Value) -> Value:
        """The right operand, changed so that `left` can stay as it is."""
        of = common(left.type, right.type)
        if not of.signed or of.holds(*extremes(operator, left, right)):
            return right
        if of == INT and self.dice.chance(0.5):
            return self.cast(right, LONG)
        return self.cast(right, UINT if of == INT else ULONG)

    def divisor(self, left: Value, right: Value) -> Value:
        of, own = common(left.type, right.type), right.type.promoted()
        may_overflow = of.signed and left.low == of.low
        if right.low > 0 or right.high < -may_overflow:
            return right
        if self.dice.chance(0.5) and not (may_overflow and own.signed):
            return anything(f"({right.text} | 1)", own)
        mask = self.dice.pick(3, 127, 0xffff, own.high >> 2)
        if own.signed and self.dice.chance(0.5):
            return Value(f"(-2 - ({right.text} & {mask}))", own, -2 - mask, -2)
        return Value(f"(({right.text} & {mask}) + 1)", own, 1, mask + 1)

    def shift_count(self, left: Value, right: Value, leftwards: bool) -> Value:
        of = left.type.promoted()
        most = of.bits - 1 - (left.high.bit_length() if leftwards and of.signed else 0)
        if self.dice.chance(0.4):
            count = self.dice.pick(self.dice.randint(0, most), most)
            return Value(str(count), INT, count, count)
        return Value(f"({right.text} & {most})", right.type.promoted(), 0, most)

    def arithmetic(self, left: Value, right: Value) -> Value:
        operator = self.dice.pick("+", "-", "*")
        while (of := common(left.type, right.type)).signed and not of.holds(*extremes(operator, left, right)):
            left, right = self.narrowed(left), self.narrowed(right)
        return wrapped(f"({left.text} {operator} {right.text})", of, *extremes(operator, left, right)) if of.signed \
            else anything(f"({left.text} {operator} {right.text})", of)

    def division(self, left: Value, right: Value) -> Value:
        right = self.divisor(left, right)
        return anything(f"({left.text} {self.dice.pick('/', '%')} {right.text})", common(left.type, right.type))

    def guarded_division(self, left: Value, other: Value) -> Value:
        """Only the short circuit keeps it from dividing by zero, or the least number by -1."""
        by = self.dice.choice(self.variables)
        quotient = f"{left.text} {self.dice.pick('/', '%')} {by.text}"
        safe = f"{by.text} && {by.text} != -1"
        return self.dice.pick(anything(f"({safe} ? {quotient} : {other.text})",
                                       common(common(left.type, by.type), other.type)),
                              Value(f"({safe} && {quotient})", INT, 0, 1),
                              Value(f"(!({safe}) || {quotient})", INT, 0, 1))

    def shift(self, left: Value, right: Value) -> Value:
        of = left.type.promoted()
        if self.dice.chance(0.5):
            count = self.shift_count(left, right, False)
            return Value(f"({left.text} >> {count.text})", of, min(left.low, 0), max(left.high, 0))
        if left.low < 0:
            mask = self.dice.pick(1, 255, 0xffff)
            left = Value(f"({left.text} & {mask})", of, 0, mask)
        count = self.shift_count(left, right, True)
        return wrapped(f"({left.text} << {count.text})", of, left.low, left.high << count.high)

    def bitwise(self, left: Value, right: Value) -> Value:
        operator = self.dice.pick("&", "|", "^", "^")
        return anything(f"({left.text} {operator} {right.text})", common(left.type, right.type))

    def truth(self, left: Value, right: Value) -> Value:
        operator = self.dice.pick("<", "<=", ">", ">=", "==", "!=", "&&", "||")
        return Value(f"({left.text} {operator} {right.text})", INT, 0, 1)

    def choice(self, left: Value, right: Value) -> Value:
        return wrapped(f"({self.value(1).text} ? {left.text} : {right.text})", common(left.type, right.type),
                       min(left.low, right.low), max(left.high, right.high))

    def unary(self, value: Value) -> Value:
        operator, of = self.dice.pick("-", "-", "~", "~", "!", "+"), value.type.promoted()
        if operator == "-" and of.signed and value.low == of.low:
            return self.unary(self.narrowed(value))
        low, high = {"-": (-value.high, -value.low), "~": (~value.high, ~value.low), "!": (0, 1),
                     "+": (value.low, value.high)}[operator]
        return wrapped(f"({operator}{value.text})", INT if operator == "!" else of, low, high)

    def value(self, depth: int) -> Value:
        dice = self.dice
        if depth <= 0 or dice.chance(0.1):
            return dice.choice(self.variables) if dice.chance(0.75) else self.constant()
        if dice.chance(0.25):
            operand = self.value(depth - 1)
            return self.cast(operand, dice.choice(TYPES)) if dice.chance(0.6) else self.unary(operand)
        makers: list[tuple[float, Callable[[Value, Value], Value]]] = [
            (6, self.arithmetic), (3, self.division), (0.7, self.guarded_division), (3, self.shift), (3, self.bitwise),
            (1.5, self.truth), (1.5, self.choice)]
        return dice.weighted(*makers)(self.value(depth - 1), self.value(depth - 1))

    def assignment(self, target: Value) -> str:
        dice, right = self.dice, self.value(self.dice.randint(0, 2))
        operator = dice.pick("", "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "step")
        if operator == "step" and target.type.signed and target.type.bits >= 32:
            return f"{target.text} > 0 ? {target.text}-- : ++{target.text}"
        if operator == "step":
            return dice.pick("{}++", "{}--", "++{}", "--{}").format(target.text)
        if operator == "<<" and target.type.signed:
            operator = ">>"
        if operator in ("+", "-", "*"):
            right = self.not_overflowing(operator, target, right)
        elif operator in ("/", "%"):
            right = self.divisor(target, right)
        elif operator in ("<<", ">>"):
            right = self.shift_count(target, right, operator == "<<")
        return f"{target.text} {operator}= {right.text}"

    def result(self) -> str:
        """Side effects stand only where a sequence point orders them."""
        dice, target = self.dice, self.dice.choice(self.variables)
        makers: list[tuple[float, Callable[[], str]]] = [
            (5, lambda: self.value(3).text),
            (2, lambda: f"({self.assignment(target)})"),
            (1, lambda: f"({self.assignment(target)}, {self.value(2).text})"),
            (1, lambda: f"{self.value(1).text} {dice.pick('&&', '||')} ({self.assignment(target)})"),
            (1, lambda: f"{self.value(1).text} ? ({self.assignment(target)}) : {self.value(1).text}")]
        return dice.weighted(*makers)()


def generate(seed: int) -> Program:
    """Variables are locals, an argument and an array's elements, which the translator handles in different ways."""
    dice = Dice(seed)
    writer, body = Writer(dice), []
    given, stored = dice.choice(TYPES), dice.choice(TYPES)
    for number, of in enumerate(dice.sample(TYPES, 4)):
        body.append(f"{of.name} v{number} = in[4 * i + {number}];")
        writer.variables.append(anything(f"v{number}", of))
    body += [f"{given.name} copy = given;", f"cells[i] = in[4 * i + 4] ^ {dice.randint(0, 1)};"]
    writer.variables += [anything("copy", given), anything("cells[i]", stored)]
    body += [f"out[{RESULTS + 1} * i + {number}] = {writer.result()};" for number in range(RESULTS)]
    body.append(f"out[{RESULTS + 1} * i + {RESULTS}] = v0 + 3UL * v1 + 5UL * v2 + 7UL * v3 + 11UL * copy;")
    heading = (f"KILN_COMPUTE static void expressions_{seed}(int n, {given.name} given, const unsigned long *in, "
               f"{stored.name} *cells, unsigned long *out)")
    lines = [*block(heading, block("for (int i = 0; i < n; i++)", body)),
             *entry(seed, [f"expressions_{seed}(s[0], s[1], (void *)p[0], (void *)p[1], (void *)p[2]);", "return 0;"])]
    arguments = [Argument(Contents.EDGES, 8, 0), Argument(Contents.RANDOM, max(stored.bits // 8, 1), 1),
                 Argument(Contents.RANDOM, 8, 2)]
    calls = [Call({"n": ROWS, "given": value}, arguments, dice.getrandbits(32))
             for value in (dice.getrandbits(64) - (1 << 63), dice.pick(0, 1, -1, given.low, given.high >> 1))]
    return Program(seed, "\n".join(lines) + "\n", calls, independent=True)
