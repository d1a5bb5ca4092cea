"""The Khronos validators: the layers at run time, and spirv-val on what kilnc embeds."""
import re
import struct
from pathlib import Path

from .tools import Build, require, succeed

VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
}

SPIRV_MAGIC = 0x07230203
SPIRV_HEADER_WORDS = 5


def objection(output: str) -> str | None:
    """The first complaint of the validation layers, if any."""
    found = re.search(r"^.*(VUID-|SYNC-HAZARD|Validation (Error|Warning)).*$", output, re.MULTILINE)
    return found.group(0) if found else None


def split_modules(data: bytes) -> list[bytes]:
    """Walks the instructions, since a constant may equal the magic word. No instruction begins with it."""
    require(len(data) % 4 == 0, "the SPIR-V is not whole words")
    words = struct.unpack(f"={len(data) // 4}I", data)
    starts = []
    at = 0
    while at < len(words):
        if words[at] == SPIRV_MAGIC:
            starts.append(at)
            at += SPIRV_HEADER_WORDS
        else:
            require(starts and words[at] >> 16, f"the SPIR-V is malformed at word {at}")
            at += words[at] >> 16
    return [data[4 * start:4 * end] for start, end in zip(starts, [*starts[1:], len(words)])]


def embedded_modules(translation: Path) -> list[bytes]:
    """Those that the program will hand to a driver."""
    arrays = re.findall(rb"kiln_u32 \S+ = \{\s*(%#x,[^}]*)\}" % SPIRV_MAGIC, translation.read_bytes())
    words = [int(word, 16) for array in arrays for word in re.findall(rb"0x\w+", array)]
    return split_modules(struct.pack(f"={len(words)}I", *words))


def validate_modules(build: Build, translation: Path) -> int:
    """Returns how many modules the generated C holds."""
    modules = embedded_modules(translation)
    for number, module in enumerate(modules):
        single = translation.with_name(f"kernel{number}.spv")
        single.write_bytes(module)
        succeed([build.spirv_val, "--target-env", "vulkan1.2", "--scalar-block-layout", single])
    return len(modules)
