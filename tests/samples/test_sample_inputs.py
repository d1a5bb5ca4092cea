"""The samples read files as people have them, and say what is wrong with the others."""
import math
import re
import struct
import unittest
import zlib
from pathlib import Path

from harness.tools import Build, Command, Result, run

RATE, FRAMES, HERTZ = 22050, 5001, 1000
PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE


def chunk(name: bytes, body: bytes, size: int | None = None) -> bytes:
    return name + struct.pack("<I", len(body) if size is None else size) + body + bytes(len(body) % 2)


def riff(*chunks: bytes) -> bytes:
    return chunk(b"RIFF", b"WAVE" + b"".join(chunks))


def format_chunk(encoding: int = PCM, bits: int = 16, channels: int = 1, extensible: bool = False) -> bytes:
    frame = channels * bits // 8
    body = struct.pack("<HHIIHH", EXTENSIBLE if extensible else encoding, channels, RATE, RATE * frame, frame, bits)
    if extensible:
        body += struct.pack("<HHII", 22, bits, 0, encoding) + bytes.fromhex("00001000800000aa00389b71")
    return chunk(b"fmt ", body)


def tone(encoding: int = PCM, bits: int = 16, channels: int = 1) -> bytes:
    """At half of full scale, in the last channel only."""
    def encode(value: float) -> bytes:
        if encoding == FLOAT:
            return struct.pack("<f" if bits == 32 else "<d", value)
        whole = round(value * (1 << bits - 1))
        return bytes([whole + 128]) if bits == 8 else whole.to_bytes(bits // 8, "little", signed=True)

    return b"".join(encode(0) * (channels - 1) + encode(0.5 * math.sin(2 * math.pi * HERTZ * i / RATE))
                    for i in range(FRAMES))


def grey_png(width: int, height: int) -> bytes:
    def part(name: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    return (b"\x89PNG\r\n\x1a\n" + part(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
            + part(b"IDAT", zlib.compress((b"\0" + b"\x80" * width) * height)) + part(b"IEND", b""))


class SampleInputs(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Build.current.scratch("sample-inputs")

    def sample(self, name: str, *arguments: str | Path) -> Result:
        return run([Build.current.root / "samples" / name, *arguments], {"KILN_DEVICE": "cpu"}, self.work)

    def assert_hears(self, data: bytes, amplitude: float = 0.5) -> None:
        (self.work / "in.wav").write_bytes(data)
        result = self.sample("fft", "in.wav")
        self.assertEqual(result.status, 0, result)
        hertz, level = map(float, re.findall(r"([\d.]+) Hz  amplitude ([\d.]+)", result.stdout)[0])
        self.assertAlmostEqual(hertz, HERTZ, delta=0.5)
        self.assertAlmostEqual(level / amplitude, 1, delta=0.05)

    def assert_refuses(self, command: Command, words: str) -> None:
        result = self.sample(str(command[0]), *command[1:])
        self.assertEqual(result.status, 1, result)
        self.assertRegex(result.stderr, rf"\Aerror: .*{words}.*\n\Z")

    def test_wav_encodings(self) -> None:
        for encoding, bits in (PCM, 8), (PCM, 16), (PCM, 24), (PCM, 32), (FLOAT, 32), (FLOAT, 64):
            for channels, extensible in (1, False), (2, False), (6, True):
                with self.subTest(encoding=encoding, bits=bits, channels=channels):
                    self.assert_hears(riff(format_chunk(encoding, bits, channels, extensible),
                                           chunk(b"data", tone(encoding, bits, channels))), 0.5 / channels)

    def test_wav_with_odd_chunks(self) -> None:
        self.assert_hears(riff(chunk(b"JUNK", b"odd"), format_chunk(), chunk(b"LIST", bytes(9001)),
                               chunk(b"data", tone()), chunk(b"id3 ", b"\x7f" * 40000)))

    def test_wav_with_a_wrong_length(self) -> None:
        for size in 0, 0xFFFFFFFF, 1 << 20:
            with self.subTest(size):
                self.assert_hears(riff(format_chunk(), chunk(b"data", tone(), size)))

    def test_bad_wav(self) -> None:
        data = chunk(b"data", tone())
        for content, words in [
                (b"", "not a WAV"), (grey_png(4, 4), "not a WAV"), (riff(data), "no format"),
                (riff(format_chunk()), "ends before"), (riff(format_chunk())[:25], "cut short"),
                (riff(chunk(b"JUNK", b"", 0xFFFFFFFF)), "ends before"), (riff(format_chunk(2), data), "compressed"),
                (riff(format_chunk(PCM, 64), data), "sample size"), (riff(format_chunk(channels=0), data), "channels"),
                (riff(format_chunk(), chunk(b"data", b"")), "no samples"),
                (riff(format_chunk(FLOAT, 32), chunk(b"data", struct.pack("<f", math.nan))), "not a number")]:
            with self.subTest(words):
                (self.work / "in.wav").write_bytes(content)
                self.assert_refuses(["fft", "in.wav"], rf"in\.wav: .*{words}")

    def test_png_sizes(self) -> None:
        for size, new_size in ((1, 1), (5, 5)), ((30, 7), (9, 3)):
            (self.work / "in.png").write_bytes(grey_png(*size))
            result = self.sample("blur_resize", "in.png", "out.png", str(new_size[0]))
            self.assertEqual(result.status, 0, result)
            self.assertEqual(struct.unpack_from(">II", (self.work / "out.png").read_bytes(), 16), new_size)

    def test_bad_png(self) -> None:
        for content in b"not a picture", grey_png(64, 64)[:60], grey_png(20000, 1):
            (self.work / "in.png").write_bytes(content)
            self.assert_refuses(["blur_resize", "in.png", "out.png"], r"in\.png")
            self.assertFalse((self.work / "out.png").exists())

    def test_bad_arguments(self) -> None:
        self.assert_refuses(["fft", "absent.wav"], "No such file")
        self.assert_refuses(["fft", "24"], "from 12 to 23")
        self.assert_refuses(["vector_add", "1e6"], "whole number")
        self.assert_refuses(["julia", "16", "absent/out.png"], "cannot write")
