"""A static file server and a Chromium launcher for the browser edition's tests, benchmark and screenshots."""

import base64
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM_PATH = shutil.which("chromium") or shutil.which("chromium-browser")
CHROMIUM_FLAGS = (
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
    "--enable-unsafe-swiftshader",  # enables WebGL without a GPU
)
_STORE_SAVE_SCRIPT = """(text) => new Promise((done) => {
  const request = indexedDB.open("maxiyatzy", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  request.onsuccess = () => {
    const transaction = request.result.transaction("files", "readwrite");
    transaction.objectStore("files").put(Uint8Array.from(atob(text), (each) => each.charCodeAt()), "maxiyatzy.db");
    transaction.oncomplete = () => done(request.result.close());
  };
})"""


class StaticServer(ThreadingHTTPServer):
    """Serves a directory on loopback without special headers, and records the requested paths."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.requested_paths: list[str] = []
        self.blocked_path_parts: tuple[str, ...] = ()  # requests whose path contains any of these are dropped
        self.redirects_directories = False  # redirect to index.html, as some hosts do
        super().__init__(("127.0.0.1", 0), _RequestHandler)
        self.origin = f"http://127.0.0.1:{self.server_port}"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Ignore request errors, which occur when a terminated browser disconnects during a response."""


class _RequestHandler(SimpleHTTPRequestHandler):
    def __init__(self, request: Any, client_address: Any, server: StaticServer) -> None:
        self._static_server = server
        super().__init__(request, client_address, server, directory=str(server.directory))

    def do_GET(self) -> None:
        self._static_server.requested_paths.append(self.path)
        if self._static_server.redirects_directories and self.path.endswith("/"):
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", "index.html")
            self.end_headers()
        elif not any(path_part in self.path for path_part in self._static_server.blocked_path_parts):
            super().do_GET()

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serve_directory(directory: Path) -> Iterator[StaticServer]:
    with StaticServer(directory) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def launch_chromium(*extra_flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=[*CHROMIUM_FLAGS, *extra_flags])
        yield browser
        browser.close()


def store_save_file(page: Page, save_path: Path) -> None:
    """Write `save_path` to the IndexedDB of `page`'s origin, in storage layout 1."""
    page.evaluate(_STORE_SAVE_SCRIPT, base64.b64encode(save_path.read_bytes()).decode())
