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


def private_name(soname: str) -> str:
    """Libraries of one name are one to the loader, so other wheels could get ours, or we theirs.

    It is as long as the plain name, which it replaces in the text of our own library.
    """
    return soname.replace("lib", "pxw", 1)


def copy_binaries(build: Path, folder: Path) -> dict[str, str]:
    """Returns the places in the wheel of the copies that auditwheel will not add itself."""
    libraries, package = build.resolve() / ".libs", folder / "pixweft"
    shutil.copytree(build / "python/pixweft", package)
    (package / "bin").mkdir()
    command = shutil.copy(libraries / "pixweft", package / "bin")
    # Libtool has aimed the command at the prefix, where another pixweft may be installed.
    path = f"{folder}:{libraries}"
    run("patchelf", "--set-rpath", path, command, package / "_core.so", folder=folder)

    places = {str(package): "pixweft"}
    loader = (libraries / "libpixweft-io.so").resolve()
    content = loader.read_bytes()
    for library in late_libraries(build):
        name = private_name(library.name)
        run("patchelf", "--set-soname", name, shutil.copy(library, folder / name), folder=folder)
        content = content.replace(f"{library.name}\0".encode(), f"{name}\0".encode())
        places[str(folder / name)] = f"pixweft.libs/{name}"
    soname = subprocess.check_output(["patchelf", "--print-soname", loader], text=True).strip()
    (folder / soname).write_bytes(content)
    return places


class BuiltFiles(BuildHookInterface):  # type: ignore[misc,type-arg,unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["pure_python"] = False
        build_data["infer_tag"] = True
        if runpy.run_path(str(SOURCE / "src/python/flags.py"))["STABLE_ABI"]:
            build_data["tag"] = "cp312-abi3-" + re.sub("[-.]", "_", sysconfig.get_platform())
        work = Path(self.directory)
        build_data["force_include"].update(copy_binaries(work / "build", work / "binaries"))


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
