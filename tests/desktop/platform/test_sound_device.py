"""Audio device recovery, tested against a private PulseAudio server."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.polling import TIMEOUT_S, wait_until


@pytest.fixture
def environment():
    if not (shutil.which("pulseaudio") and shutil.which("parec") and shutil.which("pactl")):
        pytest.skip("this needs pulseaudio and pulseaudio-utils")
    with tempfile.TemporaryDirectory() as directory:  # tmp_path is too long for a Unix socket path
        (Path(directory) / "client.conf").write_text("autospawn = no\n")
        yield {
            "PATH": os.environ["PATH"],
            "HOME": directory,
            "XDG_RUNTIME_DIR": directory,
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "PULSE_CLIENTCONFIG": f"{directory}/client.conf",
            "PULSE_SERVER": f"unix:{directory}/socket",
            "ALSOFT_DRIVERS": "pulse",
        }


@contextmanager
def run_process(command, environment, **options):
    with subprocess.Popen(command, env=environment, cwd=ROOT_DIRECTORY, stdout=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def run_sound_server(environment):
    socket_path = environment["PULSE_SERVER"].removeprefix("unix:")
    module_arguments = [
        "-L",
        "module-null-sink norewinds=1",
        "-L",
        f"module-native-protocol-unix auth-anonymous=1 socket={socket_path}",
    ]
    server_options = [
        "-n",
        "--daemonize=no",
        "--use-pid-file=no",
        "--exit-idle-time=-1",
        "--disable-shm",
        "--realtime=no",
    ]
    with run_process(
        ["pulseaudio", *server_options, "--high-priority=no", *module_arguments], environment, stderr=subprocess.DEVNULL
    ):
        wait_until(lambda: subprocess.run(["pactl", "info"], env=environment, capture_output=True, check=False).stdout)
        yield


def wait_for_sound(environment):
    start_time = time.monotonic()
    with run_process(["parec", "--device=null.monitor", "--latency-msec=50"], environment) as recorder_process:
        while not any(sample_bytes := recorder_process.stdout.read(4096)):
            assert sample_bytes, "the recorder has stopped"
            assert time.monotonic() - start_time < TIMEOUT_S, "timed out waiting for non-silent samples"
    return time.monotonic() - start_time


@pytest.mark.parametrize("track", ["wind", "music"])
def test_audio_resumes_after_sound_server_restart(environment, track):
    command = [sys.executable, "-m", "tests.support.programs.play_audio_loop", track]
    with ExitStack() as stack:
        with run_sound_server(environment):
            player_process = stack.enter_context(run_process(command, environment, text=True))
            wait_for_sound(environment)
        assert player_process.stdout.readline() == "lost\n"
        with run_sound_server(environment):
            print(f"\naudio resumed {wait_for_sound(environment):.1f} s after the server restarted")
