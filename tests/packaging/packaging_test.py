"""Builds the stand-alone application outside the checkout, in every way that a user can get Ferry.

Arguments: the backends to install, whose builds must be in build/. The subproject and the source package are made
from the last commit.
"""

import math
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/programs"))
import harness  # noqa: E402

BACKENDS = sys.argv[1:]


def run(*command, **environment):
    result = subprocess.run(list(map(str, command)), capture_output=True, env={**os.environ, **environment})
    if result.returncode != 0:
        raise AssertionError(f"{command}:\n{(result.stdout + result.stderr).decode(errors='replace')[-4000:]}")
    return result.stdout


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def expected_pixels():
    """The kernel's formula, with each step rounded to a float."""
    pixels = bytearray()
    for y in range(180):
        colour = (0x40, 0xB0, 0xF0) if y < 90 else (0x70, 0xC0, 0x30)
        for x in range(320):
            gain = max(single(1 - single(single(math.hypot(x - 160, y - 90)) / 200)), 0)
            pixels += bytes([*(int(single(single(level * gain) + 0.5)) for level in colour), 255])
    return bytes(pixels)


class Packaging(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.expected = expected_pixels()
        cls.prefix = cls.folder / "prefix"
        run(ROOT / "run", "install", cls.prefix, *BACKENDS)

    def application(self):
        return shutil.copytree(ROOT / "docs/examples/standalone", Path(tempfile.mkdtemp(dir=self.folder)) / "vignette")

    def build_and_run(self, build):
        run("ninja", "-C", build)
        self.assertIn(b"no work to do", run("ninja", "-C", build))
        environment = {**os.environ, "FERRY_CACHE_DIR": str(self.folder / "programs")}
        result = subprocess.run([build / "vignette"], capture_output=True, env=environment)
        if result.stderr.startswith(b"vignette: Stream::create: no ") and "FERRY_REQUIRE_DEVICE" not in os.environ:
            self.skipTest(f"it builds, but did not run: {result.stderr.decode().strip()}")
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        self.assertTrue(result.stdout.split(b"ENDHDR\n", 1)[1] == self.expected, "the pixels differ")

    def with_meson(self, backend, prefix):
        source = self.application()
        run("meson", "setup", source / "build", source, f"-Dgpu_backend={backend}", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
        self.build_and_run(source / "build")

    def with_cmake(self, backend, prefix, **environment):
        if not shutil.which("cmake"):
            self.skipTest("cmake is not installed")
        source = self.application()
        run("cmake", "-GNinja", "-S", source, "-B", source / "build", f"-DGPU_BACKEND={backend}", f"-DCMAKE_PREFIX_PATH={prefix}", **environment)
        self.build_and_run(source / "build")

    def need_git(self):
        if subprocess.run(["git", "-C", ROOT, "cat-file", "-e", "HEAD:./meson.build"], capture_output=True).returncode != 0:
            self.skipTest("this is not a git checkout with a commit")

    def test_libraries_export_only_public_symbols(self):
        for backend in BACKENDS:
            listed = run("nm", "-DCj", "--defined-only", self.prefix / f"lib/libferry-{backend}.so").decode().splitlines()
            headers = "".join(path.read_text() for path in (self.prefix / f"include/ferry-{backend}").rglob("*.hpp"))
            self.assertIn(f"ferry::on_{backend}::useDefaultBackendDevice()", listed)
            for symbol in listed:
                self.assertRegex(symbol, rf"^ferry::on_{backend}::(?!backend::)")
                self.assertIn(re.findall(r"\w+", re.sub(r"\[abi:\w+\]|<.*>| [\w: ]+\*$", "", symbol.split("(")[0]))[-1], headers, symbol)

    def test_programs_are_installed(self):
        for backend in BACKENDS:
            self.assertIn(b"--json", run(self.prefix / f"bin/ferry-info-{backend}", "--help"))

    def test_a_build_sees_packages_that_came_later_and_forgets_old_options(self):
        source = Path(tempfile.mkdtemp(dir=self.folder))
        found = "meson.get_compiler('cpp').has_header('later.h', args: '-I' + meson.current_source_dir())"
        (source / "meson.build").write_text(f"project('p', 'cpp')\nmessage({found}.to_string(), get_option('werror').to_string())\n")

        def set_up(packages, *options):
            script = 'source "$0"; installed_packages=("$1"); set_up "${@:2}"'
            run("bash", "-c", script, ROOT / "scripts/set_up.sh", packages, source / "build", source, *options)
            return (source / "build/setup.log").read_text()

        self.assertIn("Message: false true", set_up("", "-Dwerror=true"))
        (source / "later.h").touch()
        self.assertIn("Message: true true", set_up("later-dev", "-Dwerror=true"))
        self.assertIn("Message: true false", set_up("later-dev"))

    def test_an_application_built_with_clang_links(self):
        if not shutil.which("clang++-19"):
            self.skipTest("clang++-19 is not installed")
        self.with_cmake(BACKENDS[0], self.prefix, CXX="clang++-19")

    def plugin_for(self, backend, prefix):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        libraries = run("pkg-config", "--libs", f"ferry-{backend}", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig").decode().split()
        run(prefix / f"bin/ferry-{backend}-kernelc", "-O1", "-fno-gnu-unique", "-c", ROOT / "tests/base/plugin.cpp", "-o", folder / "plugin.o")
        run("c++", "-shared", folder / "plugin.o", *libraries, "-o", folder / "plugin.so")
        return folder / "plugin.so"

    def host_plugins(self, *arguments):
        run("c++", "-std=c++20", ROOT / "tests/base/plugin_host.cpp", "-o", self.folder / "host")
        run(self.folder / "host", *arguments, FERRY_CACHE_DIR=str(self.folder / "programs"))

    def test_plugins_of_two_backends_come_and_go_in_one_host(self):
        if not {"cpu", "opencl"} <= set(BACKENDS):
            self.skipTest("it takes the cpu and opencl backends")
        self.host_plugins(self.plugin_for("cpu", self.prefix), self.plugin_for("opencl", self.prefix))

    def test_the_soname_has_the_minor_version_of_the_headers(self):
        for backend in BACKENDS:
            header = (self.prefix / f"include/ferry-{backend}/ferry/version.hpp").read_text()
            version = run("pkg-config", "--modversion", f"ferry-{backend}", PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig").decode().strip()
            self.assertIn(f'FERRY_VERSION_STRING "{version}"', header)
            soname = f"[libferry-{backend}.so.{version.rsplit('.', 1)[0]}]"
            self.assertIn(soname, run("readelf", "-d", self.prefix / f"lib/libferry-{backend}.so").decode())

    def test_applications_use_the_handles_that_the_library_has_built(self):
        source = self.folder / "handles.cpp"
        source.write_text("""#include <ferry/ferry.hpp>
            int main() {
              return ferry::uniqueBuffer<float>(1, "listed").borrow().devicePtr() == nullptr || !ferry::uniqueBuffer<double>(1, "own").ok();
            }""")
        flags = run("pkg-config", "--cflags", "--libs", "ferry-cpu", PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig").decode().split()
        for compiler in filter(shutil.which, ["c++", "clang++-19"]):
            run(compiler, "-std=c++20", source, *flags, "-o", self.folder / "handles")
            run(self.folder / "handles")
            imported = run("nm", "-Cu", self.folder / "handles").decode()
            self.assertIn("Buffer<float>::allocate(", imported)
            self.assertNotIn("Buffer<double>", imported)

    def test_a_subproject_from_a_git_url_with_clang_and_libcxx(self):
        self.need_git()
        if not shutil.which("clang++-19"):
            self.skipTest("clang++-19 is not installed")
        source = self.application()
        (source / "subprojects").mkdir()
        wrap = f"[wrap-git]\nurl = {ROOT.as_uri()}\nrevision = HEAD\n\n[provide]\ndependency_names = ferry\n"
        (source / "subprojects/ferry.wrap").write_text(wrap)
        options = ["-Dgpu_backend=cpu", "--optimization=0", "-Dferry:avx512=false", "-Dferry:fmt=header-only"]
        run("meson", "setup", source / "build", source, *options, PKG_CONFIG_PATH="", CXX="clang++-19 -stdlib=libc++")
        self.build_and_run(source / "build")
        needed = run("readelf", "-d", source / "build/subprojects/ferry/packaging/libferry-cpu.so")
        self.assertIn(b"libc++.so", needed)
        self.assertNotIn(b"libstdc++", needed)

    def gpu_or_cpu(self, backend, **no_gpu):
        if not {"cpu", backend} <= set(BACKENDS):
            self.skipTest(f"it takes the cpu and {backend} backends")
        build = Path(tempfile.mkdtemp(dir=self.folder))
        run("meson", "setup", build, ROOT / "docs/examples/gpu_or_cpu", f"-Dgpu_backend={backend}", PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig")
        run("ninja", "-C", build)
        self.assertEqual(run(build / "gpu-or-cpu", **no_gpu), b"cpu: 31 95 159 223\n")
        if shutil.which("nvidia-smi") and "FERRY_REQUIRE_DEVICE" in os.environ:
            self.assertEqual(run(build / "gpu-or-cpu"), f"{backend}: 31 95 159 223\n".encode())
        return run("ldd", build / "gpu-or-cpu").decode()

    def test_one_program_falls_back_from_cuda_and_needs_no_driver_or_toolkit(self):
        loaded = self.gpu_or_cpu("cuda", CUDA_VISIBLE_DEVICES="")
        self.assertIn("libferry-cuda", loaded)
        self.assertNotRegex(loaded, r"libcuda|libnv")

    def test_an_application_without_kernels_needs_no_toolkit_whatever_its_linker_keeps(self):
        if "cuda" not in BACKENDS:
            self.skipTest("it takes the cuda backend")
        source = self.folder / "devices.cpp"
        source.write_text("#include <ferry/device.hpp>\nint main() { return ferry::listDevices().ok(); }")
        flags = run("pkg-config", "--cflags", "--libs", "ferry-cuda", PKG_CONFIG_PATH=f"{self.prefix}/lib/pkgconfig").decode().split()
        run("c++", "-std=c++20", "-Wl,--no-as-needed", source, *flags, "-o", self.folder / "devices")
        self.assertNotRegex(run("ldd", self.folder / "devices").decode(), r"libcuda|libnv")

    def test_one_program_falls_back_from_opencl(self):
        self.assertIn("libferry-opencl", self.gpu_or_cpu("opencl", OCL_ICD_VENDORS=tempfile.mkdtemp(dir=self.folder)))

    def test_pip_builds_a_wheel_from_a_git_url_and_a_fresh_venv_runs_it(self):
        self.need_git()
        if sys.version_info < (3, 11):
            self.skipTest("the Python package needs Python 3.11")
        venv, wheels = self.folder / "venv", self.folder / "wheels"
        run(sys.executable, "-m", "venv", venv)
        quick = [f"--config-settings=setup-args={option}" for option in ["-Dgpu_backend=cpu", "-Doptimization=0", "-Davx512=false"]]
        run(venv / "bin/pip", "wheel", f"git+{ROOT.as_uri()}", "--wheel-dir", wheels, *quick, PYTHONPATH="")
        run(venv / "bin/pip", "install", "--no-index", *wheels.glob("ferry_gpu-*.whl"), PYTHONPATH="")
        script = "import ferry; print(ferry.backend, ferry.orient(memoryview(b'abcd').cast('B', (2, 2)), 'rotate90').tobytes())"
        self.assertEqual(run(venv / "bin/python", "-I", "-c", script), b"cpu b'cadb'\n")
        package = next(venv.glob("lib/*/site-packages/ferry"))
        self.assertLessEqual({path.name for path in (ROOT / "python/ferry").glob("*.py*")} | {"py.typed"}, set(os.listdir(package)))
        self.assertNotIn(b"fmt", run("readelf", "-d", *package.glob("*.so")))

    def test_the_source_package_builds_a_static_library(self):
        self.need_git()
        backend, build, prefix = BACKENDS[0], self.folder / "static-build", self.folder / "static"
        run("meson", "dist", "-C", ROOT / "build" / backend, "--no-tests", "--allow-dirty", "--formats=gztar")
        shutil.unpack_archive(max((ROOT / "build" / backend / "meson-dist").glob("*.tar.gz")), self.folder / "source")
        options = [f"-Dgpu_backend={backend}", "--default-library=static", "--auto-features=disabled", "--optimization=0", "-Davx512=false"]
        run("meson", "setup", build, next((self.folder / "source").iterdir()), f"--prefix={prefix}", "--libdir=lib", *options)
        run("meson", "install", "-C", build)
        self.assertEqual([path.name for path in prefix.glob("lib/libferry*")], [f"libferry-{backend}.a"])
        self.with_meson(backend, prefix)
        self.with_cmake(backend, prefix)
        if backend == "cpu":
            self.host_plugins("--resident", self.plugin_for(backend, prefix))


for name in BACKENDS:
    setattr(Packaging, f"test_pkg_config_finds_{name}", lambda self, name=name: self.with_meson(name, self.prefix))
    setattr(Packaging, f"test_cmake_finds_{name}", lambda self, name=name: self.with_cmake(name, self.prefix))

harness.run_and_count(unittest.defaultTestLoader.loadTestsFromTestCase(Packaging))
