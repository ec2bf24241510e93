"""A private D-Bus session with a fake screen saver service."""

import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

needs_dbus = pytest.mark.skipif(not shutil.which("dbus-daemon"), reason="needs dbus-daemon")
# No service directories, so that a request can't activate a real desktop service.
_BUS_CONFIG = """
<busconfig>
  <listen>unix:dir={directory}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>
"""
_COOKIE = 7


@contextmanager
def run_screen_saver_service():
    """Yield an object with the bus `address` and the `requests` received by org.freedesktop.ScreenSaver."""
    from jeepney import message_bus
    from jeepney.io.blocking import open_dbus_connection

    with tempfile.TemporaryDirectory() as directory:
        config_path = Path(directory) / "bus.conf"
        config_path.write_text(_BUS_CONFIG.format(directory=directory))
        command = ["dbus-daemon", f"--config-file={config_path}", "--print-address"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as daemon:
            try:
                service = SimpleNamespace(address=daemon.stdout.readline().strip(), requests=[])
                connection = open_dbus_connection(service.address)
                connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
                threading.Thread(target=_serve_requests, args=(connection, service.requests), daemon=True).start()
                yield service
            finally:
                daemon.terminate()


def _serve_requests(connection, requests):
    from jeepney import HeaderFields, MessageType, new_method_return

    with connection, suppress(OSError):  # the bus has closed
        while message := connection.receive():
            if message.header.message_type is MessageType.method_call:
                method_name = message.header.fields[HeaderFields.member]
                connection.send(new_method_return(message, *(("u", (_COOKIE,)) if method_name == "Inhibit" else ())))
                requests.append(method_name)
