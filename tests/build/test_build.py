"""Kiln as a user's build meets it: installed, as a subdirectory and fetched, with Make and with Ninja."""
import json
import os
import re
import shlex
import shutil
import unittest
from pathlib import Path

from harness import tracing
from harness.tools import TESTS, Build, Command, run, succeed

CHECKOUT = TESTS.parent
EXPECTED = {"sum_of_flags": 511, "text_size": len('it\'s a "b", $c > d') + 1, "standard": 199901, "char_sign": 1,
            "left": 50, "right": 3, "plugin": 201112, "for_parent": 2, "for_sibling": 7}
TRANSLATED = {"flags.c", "left/kernel.c", "right/kernel.c", "late/for_parent.c", "plugin.c", "../late/for_sibling.c"}


class Consumer:
    """A copy of the project in consumer/, in a folder with an awkward name."""

    def __init__(self, work: Path, generator: str, *settings: str) -> None:
        # Ninja 1.11 misreads a quote in any dependency file, the C compiler's too.
        self.source = work / ("user project" if "Ninja" in generator else "user's project")
        self.binary = work / "its build"
        shutil.copytree(Path(__file__).with_name("consumer"), self.source)
        self.configure("-G", generator, "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=", *settings)

    def configure(self, *settings: str) -> None:
        succeed([Build.current.cmake, "-S", self.source, "-B", self.binary, *settings])

    def build_command(self) -> Command:
        return [Build.current.cmake, "--build", self.binary, "--parallel", "2"]

    def build(self, *flags: str) -> set[str]:
        """Returns the files that were translated, without the one in Kiln's own runtime."""
        output = succeed([*self.build_command(), *flags]).stdout
        return set(re.findall(r"Translating (.*)", output)) - {"sort/radix.c"}

    def edit(self, name: str, old: str, new: str) -> None:
        path = self.source / name
        path.write_text(path.read_text().replace(old, new))


class ConsumerTest(unittest.TestCase):
    def assert_computes(self, program: Path, expected: dict[str, int]) -> None:
        result = succeed([program], {"KILN_DEVICE": "vulkan", "KILN_TRACE": "1", "XDG_CACHE_HOME": str(program.parent)})
        self.assertEqual({name: int(value) for name, value in map(str.split, result.stdout.splitlines())}, expected)
        for function in expected:
            tracing.check_parallel(function, 100, {"vulkan"}, tracing.parse(result.stderr))

    def assert_builds(self, project: Consumer) -> None:
        self.assertEqual(project.build(), TRANSLATED)
        self.assert_computes(project.binary / "app", EXPECTED)
        self.assertEqual(project.build(), set())

    def assert_only_the_product(self, binary: Path) -> None:
        sources = [Path(entry["file"]) for entry in json.loads((binary / "compile_commands.json").read_text())]
        folders = {source.relative_to(CHECKOUT).parts[0] for source in sources
                   if not source.is_relative_to(binary.parent)}
        self.assertEqual(folders, {"translator", "runtime"})
        cache = (binary / "CMakeCache.txt").read_text()
        self.assertNotRegex(cache, r"(?im)^\w*(cmocka|mpfr|png|python|spirv_val|glslang_?validator)\w*:")


class Installed(ConsumerTest):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        work = Build.current.scratch("build-installed")
        succeed([Build.current.cmake, "--install", Build.current.root, "--prefix", work / "first"])
        cls.prefix = (work / "first").rename(work / "moved here")

    def consumer(self, generator: str) -> Consumer:
        work = Build.current.scratch(f"build-{self.id().split('.')[-1]}")
        return Consumer(work, generator, f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def assert_follows_changes(self, project: Consumer) -> None:
        self.assert_builds(project)

        project.edit("public headers/settings.h", "128", "1128")
        self.assertEqual(project.build(), {"flags.c"})
        project.edit("helper.c", "x * 5", "x * 6")
        self.assertEqual(project.build(), {"left/kernel.c"})
        project.configure("-DLEVEL=3")
        self.assertIn("late/for_parent.c", project.build())
        self.assert_computes(project.binary / "app", EXPECTED | {"sum_of_flags": 1512, "left": 60, "for_parent": 3})

        project.edit("right/kernel.c", "FROM_KILN_OPTIONS", "misspelt")
        for _ in range(2):  # a failure must not leave the old translation looking current
            result = run(project.build_command())
            self.assertNotEqual(result.status, 0)
            self.assertRegex(result.stdout + result.stderr, r"right/kernel\.c:\d+:\d+: error: .*misspelt")

    def test_make(self) -> None:
        self.assert_follows_changes(self.consumer("Unix Makefiles"))

    def test_ninja(self) -> None:
        self.assert_follows_changes(self.consumer("Ninja"))

    def test_several_configurations(self) -> None:
        project = self.consumer("Ninja Multi-Config")
        project.build("--config", "Release")
        self.assert_computes(project.binary / "Release/app", EXPECTED | {"sum_of_flags": 512})

    def test_pkg_config(self) -> None:
        work = Build.current.scratch("build-pkg-config")
        search = {"PKG_CONFIG_PATH": str(next(self.prefix.rglob("kiln.pc")).parent)}
        flags = shlex.split(succeed(["pkg-config", "--cflags", "--libs", "kiln"], search).stdout)
        self.assertIn("-DKILN_RUNTIME", flags)
        succeed([self.prefix / "bin/kilnc", TESTS / "programs/core/saxpy.c", "-o", work / "saxpy.c"])
        succeed([Build.current.gcc, "-O2", "saxpy.c", *flags, "-o", "saxpy"], cwd=work)
        result = succeed([work / "saxpy"], {"KILN_DEVICE": "cpu", "KILN_TRACE": "1"})
        tracing.check_parallel("saxpy", 1000003, {"cpu"}, tracing.parse(result.stderr))
        self.assertNotRegex(succeed(["ldd", work / "saxpy"]).stdout, "clang|LLVM|vulkan|isl|stdc")

    def test_the_manual_on_mpi(self) -> None:
        work = Build.current.scratch("build-mpi")
        blocks = dict(re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", (CHECKOUT / "docs/mpi.md").read_text()))
        (work / "primes.c").write_text(blocks["c"])
        (work / "CMakeLists.txt").write_text(blocks["cmake"])
        prefix = work / "prefix"  # the shell would split pkg-config's answer at a space
        prefix.symlink_to(self.prefix)
        succeed([Build.current.cmake, "-S", work, "-B", work / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}"])
        succeed([Build.current.cmake, "--build", work / "build"])
        settings = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "KILN_TRACE": "1",
                    "PKG_CONFIG_PATH": str(prefix / next(self.prefix.rglob("kiln.pc")).parent.relative_to(self.prefix))}
        for script in blocks["sh"], "mpirun -n 2 build/primes":
            result = succeed(["sh", "-ec", script], settings, work)
            self.assertEqual(result.stdout, "9592 primes\n" * 2)
            tracing.check_parallel("count_primes", 99998, {"cpu"}, tracing.parse(result.stderr))

    def test_no_path_of_the_build_is_installed(self) -> None:
        self.assertEqual({path.name for path in (self.prefix / "bin").iterdir()}, {"kilnc", "kiln-cc", "kiln-info"})
        for path in self.prefix.rglob("*"):
            if path.suffix in (".cmake", ".pc"):
                for folder in CHECKOUT, Build.current.root:
                    self.assertNotIn(f"{folder}/", path.read_text(), path)


class Subdirectory(ConsumerTest):
    def test_ninja(self) -> None:
        project = Consumer(Build.current.scratch("build-subdirectory"), "Ninja", f"-DKILN_CHECKOUT={CHECKOUT}",
                           "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DBUILD_TESTING=ON")
        self.assert_only_the_product(project.binary)
        # FetchContent adds a subdirectory too, and that test runs the build.
        commands = succeed(["ninja", "-C", project.binary, "-t", "commands", "app"]).stdout
        self.assertRegex(commands, r"(?s)-o kiln/bin/kilnc .*KilnTranslate\.cmake.*-o app .*kiln/runtime/libkiln\.a")


class FetchContent(ConsumerTest):
    def test_make(self) -> None:
        work = Build.current.scratch("build-fetch")
        # A repository of the files as they are now, committed or not. It lacks the tests and samples.
        origin = work / "origin"
        for folder in "cmake", "include", "runtime", "translator":
            shutil.copytree(CHECKOUT / folder, origin / folder)
        shutil.copy(CHECKOUT / "CMakeLists.txt", origin)
        isolated = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_DIR": str(origin / ".git"), "GIT_WORK_TREE": str(origin),
                    "GIT_INDEX_FILE": str(origin / ".git/index")}
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in ["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=Copy"]:
            succeed([*git, *command], isolated, origin)
        launcher = f"-DCMAKE_C_COMPILER_LAUNCHER={Path(__file__).with_name('reuse_objects.sh')};{Build.current.root}"
        self.assert_builds(Consumer(work, "Unix Makefiles", f"-DKILN_GIT_URL={origin.as_uri()}", launcher))


class WithoutTests(ConsumerTest):
    def test_configure(self) -> None:
        binary = Build.current.scratch("build-without-tests") / "build"
        succeed([Build.current.cmake, "-S", CHECKOUT, "-B", binary, "-G", "Ninja", "-DBUILD_TESTING=OFF"])
        self.assert_only_the_product(binary)
        self.assertIn("CMAKE_BUILD_TYPE:STRING=Release", (binary / "CMakeCache.txt").read_text())
