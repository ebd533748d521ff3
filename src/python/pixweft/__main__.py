"""The pixweft command, which a wheel carries in the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores them, and that is inherited.
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin/pixweft", ["pixweft", *sys.argv[1:]])


if __name__ == "__main__":
    main()
