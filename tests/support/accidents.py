"""A task for worker processes that goes wrong on request."""

import os
import signal
import time
from multiprocessing.connection import Connection

parent_state = []
"""Empty in a worker that has imported this module afresh."""


class DiesOnArrival:
    """Ends the process that unpickles it, as a lack of memory for the model would."""

    def __reduce__(self):
        return os._exit, (1,)


def act(shared, actions):
    """Carry out each action. One that is not named here gives ``shared`` as its result."""
    return [_act(shared, action) for action in actions]


def _act(shared, action):
    match action:
        case "crash":
            os._exit(139)
        case "raise":
            raise ValueError("as asked")
        case "hang":
            time.sleep(600)
        case "inherit":
            return parent_state
        case "send much":  # More than a pipe holds.
            time.sleep(0.5)
            return bytes(1_000_000)
        case "die while sending":
            Connection._send = _send_half_and_die
    return shared


def _send_half_and_die(connection, message):
    os.write(connection.fileno(), message[: len(message) // 2])
    os.kill(os.getpid(), signal.SIGKILL)
