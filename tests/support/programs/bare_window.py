"""An empty game window, which opens quickly. Run as a process, it reports its input events and placement."""

import json
import sys
import time
from contextlib import closing

from maxiyatzy.desktop.platform.window import Window
from maxiyatzy.desktop.ui.input.window_reader import WindowEventReader
from maxiyatzy.desktop.ui.kit.input_events import KeyPress, TextInput


def main(stored_placement):
    """Open a window at `stored_placement`, where F11 toggles full screen and F9 prints a report.

    The window closes after 600 s, so that no test hangs.
    """
    deadline = time.monotonic() + 600
    with closing(Window(None, stored_placement)) as window:
        event_reader = WindowEventReader(window.output)
        window.output.set_active(False)
        events = []
        while time.monotonic() < deadline:
            time.sleep(0.01)
            # Render twice: input that arrives mid-frame, as it does when a buffer is created, must not be lost.
            window.render_frame()
            window.render_frame()
            window.sync_placement()
            for event in event_reader.poll_events():
                if event == KeyPress("f11"):
                    window.set_fullscreen(not window.is_fullscreen)
                elif event == KeyPress("f9"):
                    key_names = [
                        received_event.name
                        for received_event in events
                        if isinstance(received_event, KeyPress) and not received_event.is_repeat
                    ]
                    typed_text = "".join(
                        received_event.character for received_event in events if isinstance(received_event, TextInput)
                    )
                    print(
                        json.dumps({"keys": key_names, "text": typed_text, "placement": str(window.placement)}),
                        flush=True,
                    )
                    events.clear()
                else:
                    events.append(event)


if __name__ == "__main__":
    main(sys.argv[1])
