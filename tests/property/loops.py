"""Random loop headers: every direction, step, counter type and keyword."""
from dataclasses import dataclass

from program import block
from scope import Counter, Scope


@dataclass(frozen=True)
class Loop:
    counter: Counter
    keyword: str
    start: str
    test: str
    step: str  # empty where the test does the stepping
    declares: bool

    @property
    def may_continue(self) -> bool:
        """Elsewhere `continue` would skip the step."""
        return self.keyword == "for"

    def around(self, body: list[str]) -> list[str]:
        start = f"{self.counter.type + ' ' if self.declares else ''}{self.counter.name} = {self.start}"
        if self.keyword == "for":
            return block(f"for ({start}; {self.test}; {self.step})", body)
        body = body + [f"{self.step};"] * bool(self.step)
        if self.keyword == "while":
            return [f"{start};", *block(f"while ({self.test})", body)]
        return [f"{start};", *block(f"if ({self.test})", block("do", body, f"}} while ({self.test});"))]


def limits(scope: Scope, bound: str) -> tuple[str, str]:
    """A half-open range within [0, bound)."""
    dice = scope.dice
    if scope.counters and dice.chance(0.25):
        outer = scope.counter().signed
        return dice.pick((outer, bound), (f"{outer} + 1", bound), ("0", f"MIN({outer}, {bound})"),
                         ("0", f"MIN({outer} + 1, {bound})"), (f"MAX({outer} - 2, 0)", f"MIN({outer} + 3, {bound})"),
                         *[("0", outer), ("0", f"{outer} + 1")] * (bound == scope.counters[0].bound == "n"))
    return dice.weighted((10, ("0", bound)), (2, ("1", bound)), (2, ("1", f"{bound} - 1")), (1, ("0", f"{bound} / 2")),
                         (1, (f"{bound} / 3", bound)), (0.5, ("div", bound)))


def header(scope: Scope, counter: Counter, low: str, high: str) -> tuple[str, str, str]:
    dice, i = scope.dice, counter.name
    is_signed = counter.type not in ("unsigned", "size_t")
    if not is_signed and "-" in high:
        return low, f"{counter.signed} < {high}", f"{i}++"
    if is_signed and low == "0" and dice.chance(0.05):
        low = dice.pick("-2", "-div")
        scope.function.independent &= not scope.counters
    up = dice.pick(f"{i}++", f"{i}++", f"++{i}", f"{i} += 1", f"{i} = {i} + 1")
    stride = dice.pick("2", "3", "div")
    options = [(12.0, (low, f"{i} < {high}", up)), (1, (low, f"{high} > {i}", up)),
               (3, (low, f"{i} < {high}", f"{i} += {stride}")), (0.7, (low, f"{i} + 1 < {high}", f"{i} += 2")),
               (1.5, (high, f"{i}-- > {low}", ""))]
    if low == "0":
        options.append((1, (low, f"{i} != {high}", up)))
    if is_signed:
        options += [(2, (low, f"{i} <= {high} - 1", up)), (3, (f"{high} - 1", f"{i} >= {low}", f"{i}--")),
                    (1, (f"{high} - 1", f"{i} > {low}", f"--{i}")),
                    (1, (f"{high} - 1", f"{i} >= {low}", f"{i} -= {stride}"))]
    if scope.wild:
        options.append((1, ("1", f"{i} < {high}", dice.pick(f"{i} *= 2", f"{i} += {i} / 2 + 1"))))
    return dice.weighted(*options)


def random_loop(scope: Scope, bound: str) -> Loop:
    dice, function = scope.dice, scope.function
    type_name = dice.weighted((12, "int"), (2, "long"), (2, "unsigned"), (2, "size_t"), (0.7, "short"))
    counter = Counter(function.fresh("ijkl"[min(len(scope.counters), 3)]), type_name, bound)
    keyword = dice.weighted((12, "for"), (1.5, "while"), (0.7, "do"))
    declares = dice.chance(0.7)
    if not declares and dice.chance(0.5):
        function.declarations.append(f"{type_name} {counter.name};")
    elif not declares:
        function.declarations.append(f"{type_name} {counter.name} = 77;")
        function.results.append(counter.name)
    function.depth = max(function.depth, len(scope.counters) + 1)
    return Loop(counter, keyword, *header(scope, counter, *limits(scope, bound)), declares)
