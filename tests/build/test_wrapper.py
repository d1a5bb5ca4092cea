"""kiln-cc in place of cc: under each build system, and with the flags that they pass."""
import json
import os
import shutil
import unittest
from pathlib import Path

from harness import tracing
from harness.tools import Build, Command, Result, run, succeed


class ProjectTest(unittest.TestCase):
    """Works in a copy of portable/."""

    def setUp(self) -> None:
        self.work = Build.current.scratch(f"wrapper-{self.id().split('.')[-1]}")
        shutil.copytree(Path(__file__).with_name("portable"), self.work, dirs_exist_ok=True)
        self.scratch = self.work / "scratch"
        self.scratch.mkdir()
        self.env = {"PATH": f"{Build.current.kilnc.parent}:{os.environ['PATH']}", "CC": "kiln-cc",
                    "TMPDIR": str(self.scratch), "XDG_CACHE_HOME": str(self.work)}

    def tearDown(self) -> None:
        self.assertEqual(list(self.scratch.glob("kiln-cc-*")), [])

    def do(self, *command: str | Path, **env: str) -> Result:
        return succeed(command, self.env | env, self.work)

    def refused(self, command: Command, **env: str) -> str:
        result = run(command, self.env | env, self.work)
        self.assertEqual(result.status, 1, result)
        return result.stderr

    def write(self, name: str, text: str) -> None:
        (self.work / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.work / name).read_text()

    def assert_runs(self, program: str, expected: int = 30, device: str = "cpu") -> list[tracing.Line]:
        result = self.do(self.work / program, KILN_DEVICE=device, KILN_TRACE="1")
        self.assertEqual(result.stdout, f"{expected}\n")
        lines = tracing.parse(result.stderr)
        tracing.check_parallel("scale", 1000, {device}, lines)
        self.assertIn("release", [line.get("data") for line in lines])
        return lines

    def assert_follows_header(self, build: Command, program: str) -> None:
        self.do(*build)
        self.assert_runs(program)
        self.write("kernels.h", self.read("kernels.h").replace("FACTOR 3", "FACTOR 5"))
        self.do(*build)
        self.assert_runs(program, 50)


class BuildSystems(ProjectTest):
    def test_make(self) -> None:
        self.assert_follows_header(["make", "-f", "plain.mk", "CC=kiln-cc"], "app")
        self.do("make", "-f", "plain.mk", "--question")
        call, = tracing.calls_of("scale", self.assert_runs("app", 50, "vulkan"))
        self.assertEqual(call["site"], "main.c:10")

    def test_autotools(self) -> None:
        self.do("autoreconf", "--install")
        self.do("./configure", "CFLAGS=-O0")
        self.assert_follows_header(["make"], "app")

    def test_meson(self) -> None:
        self.do("meson", "setup", "out")
        self.assert_follows_header(["ninja", "-C", "out"], "out/app")

    def test_cmake(self) -> None:
        self.do(Build.current.cmake, "-B", "out", "-G", "Ninja")
        self.assert_follows_header(["ninja", "-C", "out"], "out/app")


class Flags(ProjectTest):
    def test_several_sources_and_a_helper_in_one(self) -> None:
        self.write("scale.c", self.read("scale.c").replace("FACTOR", "offset()"))
        self.write("plain.c", "int offset(void) { return 7; }\n")
        for compiler in Build.current.gcc, Build.current.clang:
            self.do("kiln-cc", "-Wall", "-Werror", "-MD", "main.c", "scale.c", "plain.c", "-L.", "-lm", "-o", "app",
                    KILN_CC=compiler)
            self.assert_runs("app", 70)

    def test_compiler_as_first_argument(self) -> None:
        self.assertRegex(self.do("kiln-cc", Build.current.clang, "--version", KILN_CC="absent").stdout,
                         r"(?s)clang version.*\nkiln-cc ")
        self.do("kiln-cc", "gcc", "-c", "plain.c", "-o", "accounts")
        self.do("kiln-cc", "accounts", "main.c", "scale.c", "-o", "app")
        self.assert_runs("app")

    def test_flags_that_come_with_the_compiler(self) -> None:
        self.write("scale.c", "#include <mpi.h>\n" + self.read("scale.c").replace("FACTOR", "MPI_SUCCESS + EXTRA"))
        self.do("kiln-cc", "-c", "scale.c", KILN_CC="mpicc -DEXTRA=4")
        self.do("kiln-cc", "main.c", "scale.o", "plain.c", "-o", "app")
        self.assert_runs("app", 4)

    def test_helper_named_in_the_environment(self) -> None:
        self.write("scale.c", self.read("scale.c").replace("FACTOR", "offset()"))
        self.assertIn("[-Wserial-loop]", self.do("kiln-cc", "-c", "scale.c").stderr)
        self.assertEqual(self.do("kiln-cc", "-c", "scale.c", "-Wno-serial-loop").stderr, "")
        self.assertIn("[-Werror=serial-loop]", self.refused(["kiln-cc", "-c", "scale.c", "-Werror"]))
        self.do("kiln-cc", "-c", "scale.c", "-MMD", "-Werror", KILN_FLAGS="--with plain.c")
        self.assertIn("plain.c", self.read("scale.d"))

    def test_outputs_have_the_compilers_names(self) -> None:
        (self.work / "out").mkdir()
        for flags in (["-c", "-MD"], ["-S", "-MMD", "-MP", "-o", "out/a b.s"], ["-c", "-MMD", "-MFout/x", "-MT", "t"],
                      ["-c", "-Wp,-MMD,out/y"], ["-MM", "-o", "out/z"], ["-fsyntax-only"], ["-c", "plain.c", "-MMD"]):
            made = []
            for compiler in ["cc", f"-I{Build.current.kilnc.parent.parent.joinpath('include').resolve()}"], ["kiln-cc"]:
                before = set(self.work.rglob("*"))
                self.do(*compiler, "scale.c", *flags)
                new = set(self.work.rglob("*")) - before
                made.append({path: "" if path.suffix in (".o", ".s") else path.read_text() for path in new})
                for path in new:
                    path.unlink()
            self.assertEqual(made[0], made[1], flags)

    def test_unmarked_file_passes_straight_through(self) -> None:
        # libclang knows no nested functions.
        self.write("nested.c", '#include "kernels.h"\nint f(int a) { int g(void) { return a; } return g(); }\n')
        self.do("kiln-cc", "-c", "nested.c", "-o", "wrapped.o", KILN_CC=Build.current.gcc)
        self.do(Build.current.gcc, f"-I{Build.current.include}", "-DKILN_RUNTIME", "-c", "nested.c")
        self.assertEqual((self.work / "wrapped.o").read_bytes(), (self.work / "nested.o").read_bytes())
        self.write("empty.c", "int main(void) { return 0; }\n")
        self.do("kiln-cc", "empty.c")
        self.assertNotIn("kiln", self.do("nm", "a.out").stdout)

    def test_response_files_and_flags_of_gcc(self) -> None:
        self.write("scale.c", self.read("scale.c").replace("FACTOR", "(int)sizeof TEXT * ONE"))
        self.write("forced.h", "enum { ONE = TWO - 1 };\n")
        self.write("inner", "-fno-ivopts -fipa-pta --param max-inline-insns-auto=9 -Wlogical-op -Wp,-DTWO=2\n")
        self.write("outer", "@inner '-DTEXT=\"a \"' -include forced.h -o my\\ app main.c scale.c plain.c "
                   + "-Wall " * 30000)
        self.do("kiln-cc", "@outer", KILN_CC=Build.current.gcc)
        self.assert_runs("my app")

    def test_preprocessed_and_piped_sources(self) -> None:
        self.do("kiln-cc", "-E", "scale.c", "-o", "scale.i")
        self.do("sh", "-c", "cat main.c | kiln-cc -x c - -x none scale.i plain.c -o app")
        call, = tracing.calls_of("scale", self.assert_runs("app"))
        self.assertEqual(call["site"], "<stdin>:10")

    def test_objects_are_reproducible(self) -> None:
        self.do("kiln-cc", "-g", "-c", "scale.c", "-o", "first.o")
        self.do("kiln-cc", "-g", "-c", "scale.c", "-o", "second.o")
        self.assertEqual((self.work / "first.o").read_bytes(), (self.work / "second.o").read_bytes())

    def test_from_cpp(self) -> None:
        self.do("kiln-cc", "-c", "scale.c")
        for compiler, standard in ("g++", "c++14"), (f"{Build.current.clang} --driver-mode=g++", "c++20"):
            self.do("kiln-cc", f"-std={standard}", "-Wall", "-Wextra", "-Werror", "caller.cpp", "scale.o", "-o", "app",
                    KILN_CC=compiler)
            self.assert_runs("app")

    def test_mark_in_cpp_draws_a_warning(self) -> None:
        self.write("marked.cpp", self.read("scale.c").replace("void", "KILN_COMPUTE void"))
        self.assertRegex(self.do("kiln-cc", "-c", "marked.cpp").stderr, r"^marked\.cpp:3:1: warning: .* in C\+\+")
        self.refused(["kiln-cc", "-c", "marked.cpp", "-Werror=plain-function"])

    def test_library_outlives_dlclose(self) -> None:
        self.do("kiln-cc", "-fPIC", "-shared", "scale.c", "-o", "plugin.so")
        self.do(Build.current.gcc, "loader.c", "-o", "loader")
        result = self.do(self.work / "loader", KILN_DEVICE="cpu", KILN_TRACE="1")
        self.assertEqual(result.stdout, "9\n")
        tracing.check_parallel("scale", 1000, {"cpu"}, tracing.parse(result.stderr))

    def test_static_program_has_no_vulkan(self) -> None:
        self.do("kiln-cc", "-static", "main.c", "scale.c", "plain.c", "-o", "app")
        self.assertIn("without -static", self.refused([self.work / "app"], KILN_DEVICE="vulkan"))
        self.assert_runs("app")

    def test_no_output_destroys_a_source(self) -> None:
        (self.work / "link").symlink_to("scale.c")
        before = {path: path.read_bytes() for path in self.work.glob("*.[ch]")}
        for flags in (["-c", "-o", "scale.c"], ["-E", "-o", "link"], ["-o", "plain.c"], ["-c", "--report", "plain.c"],
                      ["-c", "-MD", "-MF", "kernels.h"], ["-c", "-Wp,-MD,scale.c"]):
            self.assertIn("left as it is", self.refused(["kiln-cc", *flags, "scale.c"]))
        for flags in ["--report", "plain.c"], ["-MF", "main.c"], ["--with", "main.c", "-o", "main.c"]:
            self.assertIn("left as it is", self.refused(["kilnc", *flags, "scale.c"]))
        self.assertIn("both name", self.refused(["kilnc", "scale.c", "-o", "out", "-MF", "out"]))
        self.assertEqual({path: path.read_bytes() for path in before}, before)

    def test_failures(self) -> None:
        self.write("loop", "@loop")
        self.write("broken.c", self.read("scale.c").replace("FACTOR", "misspelt"))
        self.assertRegex(self.refused(["kiln-cc", "-c", "broken.c", "plain.c"]), r"^broken\.c:5:\d+: error: .*misspelt")
        self.assertEqual([path.name for path in self.work.glob("*.o")], ["plain.o"])
        self.assertIn("absent.c", self.refused(["kiln-cc", "-c", "absent.c"]))
        self.assertIn("'-o' needs a value", self.refused(["kiln-cc", "scale.c", "-o"]))
        self.assertIn("response files", self.refused(["kiln-cc", "@loop"]))
        self.assertIn("KILN_CC", self.refused(["kiln-cc", "-c", "plain.c"], KILN_CC="no-such-compiler"))
        self.assertIn("itself", self.refused(["kiln-cc", "--version"], KILN_CC="kiln-cc"))
        self.assertIn("TMPDIR", self.refused(["kiln-cc", "-c", "scale.c"], TMPDIR=str(self.work / "absent")))


class Database(ProjectTest):
    def test_flags_and_relative_paths(self) -> None:
        (self.work / "out/its headers").mkdir(parents=True)
        self.write("out/its headers/extra.h", "#define EXTRA (BASE + 1)\n")
        self.write("scale.c", '#include <extra.h>\n' + self.read("scale.c").replace("FACTOR", "EXTRA"))
        command = "gcc -I'its headers' -DBASE=40 -fipa-pta -MD -MF x.d -o scale.o -c ../scale.c"
        self.write("out/compile_commands.json",
                   json.dumps([{"directory": str(self.work / "out"), "file": "../scale.c", "command": command}]))
        self.assertIn("* 41", self.do("kilnc", "-p", "out", "scale.c", "--emit=ir").stdout)
        self.assertIn("* 51", self.do("kilnc", "-DBASE=50", "-p", "out", "scale.c", "--emit=ir").stdout)
        self.assertIn("no command for 'main.c'", self.refused(["kilnc", "-p", "out", "main.c"]))
        self.assertIn("CMAKE_EXPORT_COMPILE_COMMANDS", self.refused(["kilnc", "-p", ".", "scale.c"]))
        self.write("compile_commands.json", "[{")
        self.assertIn("kilnc: error", self.refused(["kilnc", "-p", ".", "scale.c"]))

    def test_libraries_of_kiln_add_sources(self) -> None:
        cmake = Build.current.cmake
        self.do(cmake, "--install", Build.current.root, "--prefix", self.work / "kiln")
        self.write("scale.c", self.read("scale.c").replace("FACTOR", "EXTRA"))
        for shared in "OFF", "ON":
            self.do(cmake, "-B", "out", "-G", "Ninja", "-DWITH_PACKAGE=ON", f"-DCMAKE_PREFIX_PATH={self.work}/kiln",
                    f"-DBUILD_SHARED_LIBS={shared}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_C_FLAGS=-DEXTRA=9",
                    CC=Build.current.gcc)
            self.do("ninja", "-C", "out")
            self.assert_runs("out/app", 90)
        self.assertIn("* 9", self.do("kilnc", "-p", "out", "scale.c", "--emit=ir").stdout)
