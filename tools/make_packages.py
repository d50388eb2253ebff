"""Makes a .deb and a tarball of Weft, and one of each for the SPIR-V translator, from a finished build on Debian."""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

DEBIAN_DOCS = Path("/usr/share/doc")

# What is linked into Weft's own files or lies beside them, and the Debian package that holds its licence.
BUNDLED = {
    "CLI11": "libcli11-dev",
    "fmt": "libfmt-dev",
    "GCC-runtime": "libstdc++6",
    "hwloc": "libhwloc-dev",
    "LLVM": "llvm-22-dev",
    "nlohmann-json": "nlohmann-json3-dev",
    "OpenCL-Headers": "opencl-c-headers",
    "SLEEF": "libsleef3",
    "SPIRV-Tools": "spirv-tools",
    "xxHash": "libxxhash-dev",
    "zlib": "zlib1g-dev",
    "zstd": "libzstd-dev",
}


@dataclass(frozen=True)
class Package:
    name: str
    tree: Path
    description: str
    relations: dict[str, str]


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True).strip()


def cmake_value(build: Path, name: str) -> str:
    found = re.search(rf"^{name}:\w+=(.*)$", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found and not found[1].endswith("NOTFOUND") else ""


def install(build: Path, component: str, prefix: Path) -> None:
    output("cmake", "--install", build, "--strip", "--component", component, "--prefix", prefix)


def copy_debian_licence(package: str, folder: Path) -> None:
    """Also copies the standard licences to which Debian's file only refers."""
    text = (DEBIAN_DOCS / package / "copyright").read_text()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "copyright").write_text(text)
    for standard in Path("/usr/share/common-licenses").iterdir():
        if re.search(rf"{re.escape(str(standard))}(?![-\w]|\.\d)", text):
            shutil.copy(standard, folder)


def copy_translator_licences(translator: Path, files: list[str], folder: Path) -> None:
    records = sorted((translator.parent.parent / "conda-meta").glob("*.json"))
    for record in (json.loads(path.read_text()) for path in records):
        if any(Path(name).name in [translator.name, *files] for name in record["files"]):
            texts = Path(record["extracted_package_dir"], "info", "licenses")
            target = folder / record["name"]
            if texts.is_dir():
                shutil.copytree(texts, target)
            target.mkdir(parents=True, exist_ok=True)
            (target / "package").write_text(f"{record['name']} {record['version']}\nLicence: {record['license']}\n")
    if not records:
        for pattern in [str(translator), *(f"*/{name}" for name in files if name.startswith("lib"))]:
            package = output("dpkg-query", "--search", pattern).split(":")[0]
            copy_debian_licence(package, folder / package)


def oldest_glibc(tree: Path) -> str:
    binaries = [path for path in tree.rglob("*") if path.is_file() and is_elf(path)]
    versions = re.findall(r"Name: GLIBC_2\.(\d+)", output("readelf", "--version-info", *binaries))
    return f"2.{max(map(int, versions))}"


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def stage_core(build: Path, tree: Path, version: str) -> Package:
    install(build, "core", tree)
    for name, package in BUNDLED.items():
        copy_debian_licence(package, tree / "share/doc/weft/licenses" / name)
    shutil.copy(tree / "share/doc/weft/LICENSE", tree / "share/doc/weft/copyright")
    relations = {
        "Depends": f"libc6 (>= {oldest_glibc(tree)})",
        "Recommends": "ocl-icd-libopencl1 | libopencl1",
        "Suggests": f"weft-spirv (= {version})",
        "Provides": "opencl-icd",
    }
    description = "OpenCL device that runs on the CPU\n Kernels run in SIMD lanes on every core."
    return Package("weft", tree, description, relations)


def stage_translator(build: Path, tree: Path, version: str, translator: Path) -> Package:
    install(build, "spirv", tree)
    files = [path.name for path in (tree / "libexec/weft/spirv").iterdir()]
    copy_translator_licences(translator, files, tree / "share/doc/weft-spirv/licenses")
    relations = {"Depends": f"weft (= {version}), libc6 (>= {oldest_glibc(tree)})"}
    description = "SPIR-V support for the Weft OpenCL device\n Khronos's SPIR-V translator and its libraries."
    return Package("weft-spirv", tree, description, relations)


def make_tarball(package: Package, version: str, folder: Path) -> Path:
    """Both tarballs unpack into the same folder."""
    target = folder / f"{package.name}-{version}-linux-{platform.machine()}.tar.xz"
    rename = f"--transform=s,^\\.,weft-{version},S"
    output("tar", "-C", package.tree, "--owner=0", "--group=0", "--sort=name", rename, "-Ixz -T0", "-cf", target, ".")
    return target


def make_deb(package: Package, version: str, folder: Path, maintainer: str) -> Path:
    root = package.tree.with_name(f"{package.name}-deb")
    (root / "DEBIAN").mkdir(parents=True)
    package.tree.rename(root / "usr")
    if package.name == "weft":
        # Not a conffile, so that removing the package leaves no loader pointing at a missing library.
        (root / "etc/OpenCL/vendors").mkdir(parents=True)
        (root / "etc/OpenCL/vendors/weft.icd").write_text("/usr/lib/libweft.so\n")
    architecture = output("dpkg", "--print-architecture")
    fields = {
        "Package": package.name,
        "Version": version,
        "Architecture": architecture,
        "Maintainer": maintainer,
        "Section": "libs",
        "Priority": "optional",
        "Installed-Size": output("du", "-sk", root).split()[0],
        **package.relations,
        "Description": package.description,
    }
    (root / "DEBIAN/control").write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
    target = folder / f"{package.name}_{version}_{architecture}.deb"
    output("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="where the packages go")
    parser.add_argument("--maintainer", default=os.environ.get("DEBEMAIL", "Weft"))
    arguments = parser.parse_args()
    build, folder = arguments.build, arguments.folder.resolve()
    os.umask(0o022)
    folder.mkdir(parents=True, exist_ok=True)

    version = cmake_value(build, "CMAKE_PROJECT_VERSION")
    with tempfile.TemporaryDirectory() as scratch:
        packages = [stage_core(build, Path(scratch, "core"), version)]
        if translator := cmake_value(build, "WEFT_SPIRV_TRANSLATOR"):
            packages.append(stage_translator(build, Path(scratch, "spirv"), version, Path(translator).resolve()))
        for package in packages:
            for path in (
                make_tarball(package, version, folder),
                make_deb(package, version, folder, arguments.maintainer),
            ):
                print(f"{path}  {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
