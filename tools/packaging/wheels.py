"""pip's way in: Autotools builds, Hatchling packs, and auditwheel adds the libraries.

PIXWEFT_CONFIGURE holds options for configure. PIXWEFT_BUILD names a folder to build in, which is
kept; one that is configured already is used as it is.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

import hatchling.build
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

build_sdist = hatchling.build.build_sdist
SOURCE = Path(__file__).resolve().parents[2]


def run(*command: str | Path, folder: Path) -> None:
    subprocess.run(command, cwd=folder, check=True)


def make(build: Path) -> None:
    if not (build / "Makefile").exists():
        # Libtool cannot work with a space in the path of its source.
        source = build / "source"
        source.symlink_to(SOURCE)
        if not (source / "configure").exists():
            run("autoreconf", "--install", folder=source)
        options = shlex.split(os.environ.get("PIXWEFT_CONFIGURE", ""))
        run("source/configure", "CFLAGS=-O2", "CXXFLAGS=-O2", *options, folder=build)
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    run("make", jobs, "pixweft", "python", f"PYTHON={sys.executable}", folder=build)


def late_libraries(build: Path) -> list[Path]:
    """Those that are loaded at run time, which auditwheel cannot see."""
    listed = subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)
    sonames = re.findall(r'#define \w+_SONAME "(.*)"', (build / "config.h").read_text())
    found = (
        re.search(rf"=> (.*/{re.escape(soname)})$", listed, re.MULTILINE) for soname in sonames
    )
    return [Path(library[1]) for library in found if library]


class BuiltFiles(BuildHookInterface):  # type: ignore[misc,type-arg,unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build = Path(self.directory, "build")
        build_data["pure_python"] = False
        build_data["infer_tag"] = True
        if runpy.run_path(str(SOURCE / "src/python/flags.py"))["STABLE_ABI"]:
            build_data["tag"] = "cp312-abi3-" + re.sub("[-.]", "_", sysconfig.get_platform())
        build_data["force_include"][str(build / "python/pixweft")] = "pixweft"
        # Libtool has aimed the command at the prefix, where another pixweft may be installed.
        command, libraries = Path(self.directory, "command"), build.resolve() / ".libs"
        shutil.copy(libraries / "pixweft", command)
        run("patchelf", "--set-rpath", libraries, command, folder=build)
        build_data["force_include"][str(command)] = "pixweft/bin/pixweft"
        for library in late_libraries(build):
            build_data["force_include"][str(library)] = f"pixweft.libs/{library.name}"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        build = Path(os.environ.get("PIXWEFT_BUILD") or work / "objects").resolve()
        build.mkdir(parents=True, exist_ok=True)
        make(build)
        (work / "build").symlink_to(build)
        plain = hatchling.build.build_wheel(temporary)
        run(sys.executable, "-m", "auditwheel", "repair", "--strip", plain, folder=work)
        (wheel,) = work.glob("wheelhouse/*.whl")
        shutil.move(wheel, Path(wheel_directory, wheel.name))
        return wheel.name
