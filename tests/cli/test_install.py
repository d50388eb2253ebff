"""The installed tree, registration and `weft info`."""

import json
import os
import re
import shutil
import sys

from harness import BUILD, HOST, LIBRARY, SOURCE, Case


class InstalledTree(Case):
    def install(self, *components):
        for component in components:
            self.call("cmake", "--install", BUILD, "--prefix", "tree", "--component", component)
        return self.folder / "tree"

    def test_it_works_in_place_and_after_a_move(self):
        tree = self.install("core", "icd")
        self.assertEqual((tree / "etc/OpenCL/vendors/weft.icd").read_text(), f"{tree}/lib/libweft.so\n")
        self.host("run:1", OCL_ICD_VENDORS=tree / "etc/OpenCL/vendors")

        weft = tree.rename(self.folder / "moved tree") / "bin/weft"
        (self.folder / "link").symlink_to(weft)
        self.call("./link", "run", HOST, "run:2", PATH="")
        self.assertEqual(json.loads(self.call(weft, "info", "--json", PATH="").stdout)["self_test"], "passed")
        self.call(weft.with_name("weft-bench"), "--help")
        self.call("spirv-as", "--target-env", "spv1.0", SOURCE / "tests/cli/samples/stores-42.spvasm", "-o", "k.spv")
        self.call(weft, "build", "k.spv", PATH="")

    def test_missing_or_replaced_parts(self):
        tree = self.install("core")
        weft, compiler = tree / "bin/weft", tree / "libexec/weft/weftc"
        shutil.rmtree(tree / "libexec/weft/spirv")
        report = json.loads(self.call(weft, "info", "--json").stdout)
        self.assertIn("OpenCL 3.0", report["device"]["version"])
        self.assertIsNone(report["device"]["spirv"])
        self.assertIn("built without", " ".join(report["advice"]))
        self.assertIn("built without", self.call(weft, "run", "--sycl", "true").stderr)

        in_tree = {"OCL_ICD_VENDORS": tree / "lib/libweft.so"}
        self.host("run:1", **in_tree)
        self.assertFalse(self.compiles("run:1", **in_tree))
        build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", self.call("readelf", "-n", compiler).stdout)[1])
        with compiler.open("r+b") as file:
            file.seek(file.read(4096).index(build_id))
            file.write(build_id[::-1])
        self.assertTrue(self.compiles("run:1", **in_tree))

        compiler.unlink()
        self.assertIn(f"cannot start the compiler {compiler}", self.call(weft, "info", status=1).stdout)
        shutil.rmtree(tree / "lib")
        self.assertIn("libweft.so is missing", self.call(weft, "run", "true", status=1).stderr)


class Packages(Case):
    def test_a_symbol_of_a_newer_glibc_fails_the_package(self):
        shutil.copy(LIBRARY, self.folder)
        check = "cmake", f"-DCPACK_TEMPORARY_DIRECTORY={self.folder}", "-DCPACK_WEFT_READELF=readelf"
        script = "-P", SOURCE / "packaging/CheckGlibc.cmake"
        self.call(*check, "-DCPACK_WEFT_OLDEST_GLIBC=2.99", *script)
        errors = self.call(*check, "-DCPACK_WEFT_OLDEST_GLIBC=2.16", *script, status=1).stderr
        self.assertIn("is newer than 2.16", errors)

    def test_the_driver_for_pyopencl_yields_to_a_registered_one(self):
        def platforms():
            report = self.weft("info", "--json", OCL_ICD_VENDORS=self.folder / "vendors").stdout
            return json.loads(report)["registration"]["platforms"]

        self.write("vendors/wheel.icd", f"{BUILD}/lib/libweft-for-pyopencl.so\n")
        self.assertEqual(platforms(), ["Weft"])
        self.write("vendors/weft.icd", "/moved/libweft.so\n")
        self.assertEqual(platforms(), ["Weft"])
        self.weft("register", "--vendors", "vendors")
        self.assertEqual(platforms(), ["Weft"])

    def test_run_brings_a_loader_where_there_is_none(self):
        # The dynamic linker gives up at a file that is no library.
        for name, folder in ("libOpenCL.so", "unversioned-loader"), ("libOpenCL.so.1", "loader"):
            broken = self.write(f"broken/{name}", "not a library" * 10).parent
            code = f"import ctypes; ctypes.CDLL('{name}').clGetPlatformIDs; print(open('/proc/self/maps').read())"
            maps = self.weft("run", "--", sys.executable, "-c", code, LD_LIBRARY_PATH=broken).stdout
            self.assertIn(f"libexec/weft/{folder}/{name}", maps)
        self.weft("run", HOST, "run:1", LD_LIBRARY_PATH=broken)


class Registration(Case):
    def test_register_and_unregister_leave_other_drivers_alone(self):
        other = self.write("vendors/other.icd", "libother.so\n")
        self.weft("register", "--vendors", "vendors")
        self.assertEqual((other.parent / "weft.icd").read_text(), f"{LIBRARY.resolve()}\n")
        self.host("run:1", OCL_ICD_VENDORS=other.parent)
        for _ in range(2):
            self.weft("unregister", "--vendors", "vendors")
        self.assertEqual(list(other.parent.iterdir()), [other])

    def test_a_library_that_is_registered_twice_is_listed_once(self):
        for name in "first", "second":
            self.write(f"vendors/{name}.icd", f"{LIBRARY}\n")
        report = json.loads(self.weft("info", "--json", OCL_ICD_VENDORS=self.folder / "vendors").stdout)
        self.assertEqual(report["registration"]["platforms"], ["Weft"])

    def test_an_unwritable_folder_gets_advice(self):
        self.write("file", "")
        self.assertIn("weft run", self.weft("register", "--vendors", "file/vendors", status=1).stderr)


class Info(Case):
    def test_json(self):
        report = json.loads(self.weft("info", "--json", "--threads", "1").stdout)
        self.assertIn("Weft", report["device"]["name"])
        self.assertEqual(report["topology"]["workers"], 1)
        self.assertLessEqual(set(report["topology"]["cpus_of_workers"][0]), os.sched_getaffinity(0))
        self.assertEqual(report["cache"]["folder"], str(self.cache))
        self.assertTrue(report["registration"]["visible"])
        self.assertEqual(report["self_test"], "passed")

    def test_it_says_what_to_do(self):
        text = self.weft("info", OCL_ICD_VENDORS=self.folder, XDG_CACHE_HOME=None, HOME=None).stdout
        self.assertIn("OCL_ICD_VENDORS hides", text)
        self.assertIn("Set WEFT_CACHE_DIR", text)


class Recipes(Case):
    def test_the_github_action(self):
        self.call("cmake", "--install", BUILD, "--prefix", "weft-1", "--component", "core")
        # Compressing the compiler would take long, so the tarball links to it.
        shutil.rmtree(self.folder / "weft-1/libexec")
        (self.folder / "weft-1/libexec").symlink_to(BUILD / "libexec")
        self.call("tar", "-Ixz -0", "-cf", "weft.tar.xz", "weft-1")

        files = {name: self.write(name, "") for name in ("GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT")}
        script = SOURCE / "packaging/github-action/install.sh"
        self.call(script, PACKAGE="weft.tar.xz", PROFILE="gpu", RUNNER_TEMP=self.folder, **files)
        variables = dict(line.split("=", 1) for line in files["GITHUB_ENV"].read_text().splitlines())
        self.assertEqual(variables["OCL_ICD_VENDORS"], f"{self.folder}/weft/lib/libweft.so")
        self.assertEqual(variables["WEFT_PROFILE"], "gpu")
        self.assertEqual(files["GITHUB_OUTPUT"].read_text(), f"cache-dir={variables['WEFT_CACHE_DIR']}\n")
        self.host("run:1", **variables)

    def test_the_ctest_recipe(self):
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.25)
            project(User NONE)
            enable_testing()
            include("{SOURCE}/packaging/recipes/WeftTest.cmake")
            add_weft_test(NAME host COMMAND "{HOST}" run:1 OPTIONS --cache-dir used)""",
        )
        self.call("cmake", "-GNinja", "-S.", "-Bout", f"-DCMAKE_PREFIX_PATH={BUILD}")
        self.call("ctest", "--test-dir", "out", "--no-tests=error", OCL_ICD_VENDORS=None)
        self.assertTrue(any((self.folder / "out/used").iterdir()))
