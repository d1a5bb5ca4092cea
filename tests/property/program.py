"""What a generator makes: a compute function, and the calls to make of it."""
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: T) -> T:
        return self.choice(options)

    def weighted(self, *options: tuple[float, T]) -> T:
        return self.choices([option for _, option in options], [weight for weight, _ in options])[0]


class Contents(IntEnum):
    """How the driver fills an array."""
    RANDOM = 0
    SPARSE = 1  # small numbers, so that there are ties and zeros
    INDEXES = 2  # ints below 200
    PERMUTATION = 3
    OFFSETS = 4  # ints that rise from 0, as the row starts of a sparse matrix do
    EDGES = 5  # 64-bit numbers near the limits of each width


@dataclass
class Argument:
    """A pointer `shift` bytes into the array of argument number `owner`."""
    contents: Contents
    element_size: int
    owner: int
    shift: int = 0


@dataclass
class Call:
    scalars: dict[str, int]
    arguments: list[Argument]
    seed: int
    keeps: bool = False

    def encode(self) -> str:
        numbers = [self.seed, int(self.keeps), len(self.scalars), len(self.arguments), *self.scalars.values()]
        for argument in self.arguments:
            numbers += [int(argument.contents), argument.element_size, argument.owner, argument.shift]
        return " ".join(map(str, numbers))

    def __str__(self) -> str:
        words = [f"{name}={value}" for name, value in self.scalars.items()]
        words += [f"p[{number}]=p[{argument.owner}]+{argument.shift}" for number, argument in enumerate(self.arguments)
                  if argument.owner != number or argument.shift]
        return " ".join(words + ["kept"] * self.keeps)


@dataclass
class Program:
    """`text` defines `call_SEED`, an Entry of driver.h. The first call has arrays apart and sizes well above 1."""
    seed: int
    text: str
    calls: list[Call] = field(default_factory=list)
    independent: bool = False  # by construction, so that the first call must run in parallel


def indent(lines: Sequence[str]) -> list[str]:
    return ["    " + line for line in lines]


def block(heading: str, lines: Sequence[str], ending: str = "}") -> list[str]:
    return [f"{heading} {{".lstrip(), *indent(lines), ending]


def entry(seed: int, lines: Sequence[str]) -> list[str]:
    return block(f"static unsigned long call_{seed}(const long *s, char *const *p)", lines)
