"""The `btc` command."""

import signal
import sys

from ._native import run_tool


def main() -> int:
    # Python would put Ctrl-C off until the tool has returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_tool(["btc", *sys.argv[1:]])
