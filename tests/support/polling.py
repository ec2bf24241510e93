"""The tests' timeouts and polling loop."""

import time

TIMEOUT_S = 180  # long enough that only a hang exceeds it
LONG_TIMEOUT_S = 5 * TIMEOUT_S  # for a long-running subprocess
POLL_INTERVAL_S = 0.08


def wait_until(condition, timeout_s=TIMEOUT_S, poll=lambda: time.sleep(POLL_INTERVAL_S), describe=None):
    """Call `poll` until `condition` returns a truthy value, and return that value.

    Fail after `timeout_s` seconds of wall-clock time. `describe` returns the details for the failure message.
    """
    deadline = time.monotonic() + timeout_s
    while not (condition_value := condition()):
        assert time.monotonic() < deadline, f"timed out after {timeout_s} s: {describe() if describe else condition}"
        poll()
    return condition_value
