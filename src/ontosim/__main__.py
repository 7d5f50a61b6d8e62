"""The process of the ``ontosim`` command."""

import gc
import signal
import sys


def run() -> None:
    """Set up what only a process of its own may, and run the command."""
    # Imports make many objects and no garbage. Looking through them is a tenth of a short command.
    gc.set_threshold(200_000)
    # As an exception, the signal lets drafts be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    from ontosim.cli import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
