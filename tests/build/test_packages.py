"""The .deb and the tarball, each unpacked outside the checkout and used to build the FFT sample."""
import re
import shlex
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import tracing
from harness.tools import TESTS, Build, succeed

SUPPORT = ["support/common.c", "support/table.c", "support/wav.c"]
PROJECT = """cmake_minimum_required(VERSION 3.22)
project(App C)
find_package(Kiln REQUIRED)
add_library(fft OBJECT)
kiln_add_sources(fft fft.c)
"""


class Packages(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(tempfile.mkdtemp(prefix="kiln package "))
        self.addCleanup(shutil.rmtree, self.work)
        shutil.copy(TESTS.parent / "samples/fft.c", self.work)
        shutil.copytree(TESTS.parent / "samples/support", self.work / "support")

    def pack(self, generator: str, pattern: str) -> Path:
        cpack = Path(Build.current.cmake).with_name("cpack")
        succeed([cpack, "--config", Build.current.root / "CPackConfig.cmake", "-G", generator, "-B", self.work])
        package, = self.work.glob(pattern)
        return package

    def assert_fft_runs(self) -> None:
        result = succeed([self.work / "fft", "12"], {"KILN_TRACE": "1", "XDG_CACHE_HOME": str(self.work)})
        self.assertRegex(result.stdout, r"strongest frequencies:\n +4[34]\d\.\d Hz")
        devices = {line["device"].split(":")[0] for line in tracing.parse(result.stderr) if "call" in line}
        self.assertLessEqual({"cpu", "vulkan"}, devices)

    def test_deb(self) -> None:
        package = self.pack("DEB", "kiln_*.deb")
        depends = succeed(["dpkg-deb", "--field", package, "Depends"]).stdout
        for name in r"libclang1-\d+", r"libclang-common-\d+-dev", r"libisl\d+", "libc6-dev":
            self.assertRegex(depends, name)
        self.assertNotRegex(depends, "vulkan|glslang|mpi")
        succeed(["dpkg-deb", "--extract", package, self.work / "root"])
        prefix = self.work / "root/usr"
        # Once the package is installed, Kiln's headers are the system's.
        succeed([prefix / "bin/kiln-cc", "-isystem", prefix / "include", "-Werror", "fft.c", *SUPPORT, "-lm", "-o",
                 "fft"], cwd=self.work)
        self.assert_fft_runs()
        self.assertEqual({page.stem for page in (prefix / "share/man/man1").iterdir()},
                         {program.name for program in (prefix / "bin").iterdir()})
        self.assert_found_through_lib(prefix.parent)

    def assert_found_through_lib(self, root: Path) -> None:
        """Debian's /lib is a link, and CMake looks there first if /bin comes first on PATH."""
        (root / "lib").symlink_to("usr/lib")
        (self.work / "CMakeLists.txt").write_text(PROJECT)
        succeed([Build.current.cmake, "-S", self.work, "-B", self.work / "build", f"-DCMAKE_PREFIX_PATH={root}"])
        self.assertIn(f"Kiln_DIR:PATH={root}/lib/", (self.work / "build/CMakeCache.txt").read_text())

    def test_tarball(self) -> None:
        package = self.pack("TGZ", "kiln-*.tar.gz")
        succeed(["tar", "-xf", package], cwd=self.work)
        prefix = self.work / re.sub(r"\.tar\.gz$", "", package.name)
        search = {"PKG_CONFIG_PATH": str(next(prefix.rglob("kiln.pc")).parent)}
        flags = shlex.split(succeed(["pkg-config", "--cflags", "--libs", "kiln"], search).stdout)
        succeed([prefix / "bin/kilnc", "fft.c", "-o", "out.c", "-MD"], cwd=self.work)
        self.assertNotIn(str(TESTS.parent), (self.work / "out.d").read_text())
        succeed([Build.current.gcc, "out.c", *SUPPORT, *flags, "-o", "fft"], cwd=self.work)
        self.assert_fft_runs()
