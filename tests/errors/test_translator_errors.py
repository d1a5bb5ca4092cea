"""Bad input or a bad output path gives one error from kilnc and status 1, and changes no file."""
import re
import unittest
from pathlib import Path

from harness.tools import Build, Command, run

GOOD = Path(__file__).with_name("permute.c").read_text()
EARLIER_OUTPUT = "/* from an earlier run */\n"


class TranslatorErrors(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Build.current.scratch("translator-errors")
        (self.work / "good.c").write_text(GOOD)
        (self.work / "out.c").write_text(EARLIER_OUTPUT)

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.work.rglob("*") if path.is_file()}

    def assert_refused(self, arguments: Command, pattern: str, launcher: Command = (), only_one: bool = True) -> None:
        before = self.files()
        result = run([*launcher, Build.current.kilnc, *arguments], cwd=self.work)
        self.assertEqual((result.status, result.stdout), (1, ""), result)
        errors = re.findall(r"^\S.*\berror: .*", result.stderr, re.MULTILINE)
        self.assertTrue(len(errors) == 1 if only_one else errors, result)
        self.assertRegex(errors[0], pattern)
        self.assertEqual(self.files(), before)

    def assert_source_refused(self, text: str, pattern: str) -> None:
        (self.work / "bad.c").write_text(text)
        self.assert_refused(["bad.c", "-o", "out.c", "-MD", "-MF", "out.d"], pattern)

    def test_no_source(self) -> None:
        self.assert_refused(["-o", "out.c"], "input|source")

    def test_missing_source(self) -> None:
        self.assert_refused(["absent.c", "-o", "out.c"], r"absent\.c.*No such file")

    def test_source_is_a_folder(self) -> None:
        (self.work / "folder.c").mkdir()
        self.assert_refused(["folder.c", "-o", "out.c"], r"folder\.c")

    def test_source_is_not_text(self) -> None:
        (self.work / "bad.c").write_bytes(bytes(range(1, 256)) * 8)
        self.assert_refused(["bad.c", "-o", "out.c"], r"bad\.c", only_one=False)

    def test_syntax_error(self) -> None:
        self.assert_source_refused("int a;\nint b = ;\n", r"^bad\.c:2:9: error: ")

    def test_missing_header(self) -> None:
        self.assert_source_refused('#include "absent.h"\n', r"^bad\.c:1:\d+: (fatal )?error: .*absent\.h")

    def test_missing_response_file(self) -> None:
        self.assert_refused(["good.c", "@absent.args", "-o", "out.c"], r"absent\.args")

    def test_bad_options(self) -> None:
        for option, pattern in [("--frobnicate", "frobnicate"), ("--emit=pdf", "pdf"), ("-std=c00", "c00"),
                                ("--with", "--with")]:
            with self.subTest(option):
                self.assert_refused(["good.c", "-o", "out.c", option], pattern)

    def test_output_is_the_source(self) -> None:
        self.assert_refused(["good.c", "-o", "./good.c"], r"good\.c")

    def test_output_is_a_folder(self) -> None:
        (self.work / "folder").mkdir()
        self.assert_refused(["good.c", "-o", "folder"], "folder")

    def test_output_cannot_be_created(self) -> None:
        self.assert_refused(["good.c", "-o", "good.c/out.c"], r"good\.c/out\.c")

    def test_dependency_file_cannot_be_created(self) -> None:
        self.assert_refused(["good.c", "-o", "out.c", "-MD", "-MF", "good.c/out.d"], r"good\.c/out\.d")

    def test_output_fails_half_way(self) -> None:
        # A limit on file size acts as a full disk does, and binds root too.
        limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh"]
        self.assert_refused(["good.c", "-o", "out.c"], r"out\.c", launcher=limited)
