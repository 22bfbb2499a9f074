"""The `pkadvise` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python would hold Ctrl-C until the Rust code returned.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["pkadvise", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
