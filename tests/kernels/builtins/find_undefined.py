"""Fails with a list of the builtins that programs cannot name, or that the library does not define.

Clang's opencl-c.h gives the names. Programs do not include it: Clang declares the overloads of a name from a table when
it meets the name, so they are read from the syntax tree of a call that matches none of them.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

NOT_OFFERED = """
    cl_amd_media_ops cl_amd_media_ops2 cl_intel_bfloat16_conversions
    cl_intel_device_side_avc_motion_estimation cl_intel_subgroup_buffer_prefetch cl_intel_subgroup_local_block_io
    cl_khr_gl_msaa_sharing cl_khr_mipmap_image cl_khr_mipmap_image_writes
""".split()
# Lowering handles printf; the others are in no specification.
NOT_IN_LIBRARY = {"printf", "intel_sub_group_block_read_ul16", "intel_sub_group_block_write_ul16"}
ENABLE_HALF = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"

standard, source_folder, build_folder = sys.argv[1:]
declarations = f'#include "{source_folder}/declarations.h"\n' + ENABLE_HALF


def run(*command, text=None, check=True):
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if check and result.returncode != 0:
        sys.exit(result.stderr)
    return result.stdout


def clang(text, *options, check=True):
    extensions = "-cl-ext=+all" + "".join(",-" + name for name in NOT_OFFERED)
    language = ["-x", "cl", "--target=spir64", "-cl-std=" + standard, "-Dcl_khr_extended_async_copies", "-w"]
    return run("clang", *language, "-Xclang", extensions, *options, "-", text=text, check=check)


def builtin_names():
    text = clang("#include <opencl-c.h>\n" + declarations, "-E", "-P", "-cl-no-stdinc")
    prototypes = (line for line in text.split(";") if "overloadable" in line)
    return {re.findall(r"(\w+)\s*\(", line)[-1] for line in prototypes} - NOT_IN_LIBRARY


def declared_overloads(names):
    calls = "".join(f"{name}({', '.join('0' * 20)});" for name in names)
    options = ["-fsyntax-only", "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics"]
    options += ["-fshow-overloads=best", "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=probe"]
    overloads = set()

    def collect(node):
        if node.get("kind") == "FunctionDecl" and node["name"] in names:
            overloads.add((node["name"], node["type"]["qualType"]))
        return node

    json.loads(clang(f"{declarations}void probe(void) {{ {calls} }}", *options, check=False), object_hook=collect)
    return overloads


def parameter_list(signature):
    """Clang prints `local int4 *` as `int __local * __attribute__((ext_vector_type(4)))`, which does not parse."""
    text = re.sub(r" __attribute__\(\(ext_vector_type\((\d+)\)\)\)", r"<\1>", signature)
    text = text[text.index("(") : text.rindex(")") + 1]
    text = text.replace("__size_t", "ulong").replace("__ptrdiff_t", "long").replace("unsigned ", "u")
    text = re.sub(r"_Atomic\((\w+)\)", r"atomic_\1", text)
    return re.sub(r"(\w+)([^,<]*)<(\d+)>", r"\1\3\2", text)


def symbols_of(overloads):
    # A symbol does not depend on the result's type.
    bodies = {f"__attribute__((overloadable)) void {name}{parameter_list(kind)} {{}}\n" for name, kind in overloads}
    options = ["-cl-no-stdinc", "-include", "opencl-c-base.h", "-Xclang", "-disable-llvm-passes"]
    module = clang(ENABLE_HALF + "".join(bodies), *options, "-S", "-emit-llvm", "-o", "-")
    return set(re.findall(r"^define .*?@(\w+)\(", module, re.MULTILINE))


names = builtin_names()
overloads = declared_overloads(names)
undeclared = names - {name for name, _ in overloads}
symbols = symbols_of(overloads)
assert len(symbols) > 10000, "the search for declarations is broken"
defined = run("llvm-nm", "--defined-only", "--just-symbol-name", *Path(build_folder).rglob("*.bc")).split()
undefined = run("llvm-cxxfilt", text="\n".join(sorted(symbols - set(defined)))).splitlines()

print(len(symbols), "overloads of", len(names), "builtins")
for name in sorted(undeclared):
    print("not declared:", name)
for signature in undefined:
    print("not defined:", signature)
sys.exit(1 if undeclared or undefined else 0)
