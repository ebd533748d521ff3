"""Prints the preprocessor's flags for a module of the Python that runs this."""

import sys
import sysconfig
from pathlib import Path

# From 3.12 on, one module serves every later Python.
STABLE_ABI = sys.version_info >= (3, 12) and not sysconfig.get_config_var("Py_GIL_DISABLED")

if __name__ == "__main__":
    import nanobind

    root = Path(nanobind.include_dir()).parent
    for folder in (
        sysconfig.get_path("include"),
        *map(root.joinpath, ("include", "src", "ext/robin_map/include")),
    ):
        print(f'-isystem "{folder}"')
    if STABLE_ABI:
        print("-DPy_LIMITED_API=0x030C0000")
