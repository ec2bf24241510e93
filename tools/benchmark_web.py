"""Benchmark the built browser edition against a page that only starts Pyodide: `python -m tools.benchmark_web`."""

import gzip
import shutil
import statistics
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from maxiyatzy.benchmark.synthetic_history import write_history
from maxiyatzy.common.assets import ROOT_DIRECTORY
from tools.build.web_python import PYODIDE_DIRECTORY
from tools.web_driver import StaticServer, launch_chromium, serve_directory, store_save_file

_STARTUP_RUN_COUNT = 7
_TAP_COUNT = 100
_IDLE_MS = 3000
_STORED_GAME_COUNT = 10_000
_TAP_BATCH_COUNT = 4
_UPPER_LIMITS = {
    "island_ratio": 0.2,
    "first_throw_ratio": 1.4,
    "first_throw_mb": 9,
    "with_coach_mb": 20,
    "tap_ms_p95": 100,
    "tap_ms_p95_coach_busy": 100,
    "frames_at_rest": 0,
    "return_card_ratio": 0.2,
    "return_tap_ratio": 0.7,
    "history_tap_ratio": 1.2,
}
_BASELINE_PAGE = """<script>
const worker = new Worker("bare.js", { type: "module" });
window.started = new Promise((done) => (worker.onmessage = () => done(performance.now())));
</script>"""
_BASELINE_WORKER = 'import { loadPyodide } from "./pyodide.mjs"; await loadPyodide(); postMessage("");'
# Throws as soon as the bubble exists, and records when each element first appears.
_TIMING_SCRIPT = """
window.frames_ = 0;
const requestNativeFrame = requestAnimationFrame;
window.requestAnimationFrame = (callback) => (window.frames_++, requestNativeFrame(callback));
const waitUntil = (condition) => new Promise((resolve) => {
  const timer = setInterval(() => condition() && (clearInterval(timer), resolve(performance.now())), 10);
});
window.marks = Promise.all([
  waitUntil(() => document.querySelector("#land img")?.complete).finally(() => document.querySelector("#roll").click()),
  waitUntil(() => document.querySelector(".has-renderer")),
  waitUntil(() => document.querySelector("#card .line")),
  waitUntil(() => document.querySelector("#dice-read")?.textContent),
]);
"""
# Measures the time from a die click until its lock changes, which happens after the move is stored.
_TAP_SCRIPT = """async (count) => {
  const die = document.querySelector("#tray button");
  const times = [];
  while (count ? times.length < count : !document.querySelector("#note.hint")) {
    const start = performance.now();
    const before = die.ariaPressed;
    die.click();
    while (die.ariaPressed === before) {
      await new Promise((done) => new MutationObserver(done).observe(die, { attributes: true }));
    }
    times.push(performance.now() - start);
    await new Promise((done) => setTimeout(done, 100));
  }
  return times;
}"""

# Taps a die as soon as the saved scorecard and dice are displayed, and records both that time and the answer's.
_RETURN_TIMING_SCRIPT = """
const waitUntil = (condition) => new Promise((resolve) => {
  const observer = new MutationObserver(() => condition() && (observer.disconnect(), resolve(performance.now())));
  observer.observe(document, { subtree: true, childList: true, attributes: true });
});
window.marks = (async () => {
  const cardMs = await waitUntil(
    () => document.querySelector("#card .line") && document.querySelector("#dice-read")?.textContent,
  );
  const die = document.querySelector("#tray button");
  const initialState = die.ariaPressed;
  die.click();
  return [cardMs, await waitUntil(() => die.ariaPressed !== initialState)];
})();
"""
# Runs in the game worker, and sums the sizes of the values that it stores.
_COUNT_WRITES_SCRIPT = """() => {
  const { put } = IDBObjectStore.prototype;
  self.writtenBytes = { file: 0, other: 0 };
  IDBObjectStore.prototype.put = function (value, key) {
    writtenBytes[value instanceof Uint8Array ? "file" : "other"] += new Blob([value]).size;
    return put.call(this, value, key);
  };
}"""


@contextmanager
def _open_uncached_page(url: str) -> Iterator[Page]:
    """Open `url` in a new browser, so that nothing is cached or precompiled."""
    with launch_chromium() as browser:
        context = browser.new_context(viewport={"width": 390, "height": 844}, service_workers="block", locale="en-GB")
        page = context.new_page()
        page.wait_for_timeout(1000)  # let the browser finish starting
        if "/bare/" not in url:
            page.add_init_script(_TIMING_SCRIPT)
        page.goto(url, wait_until="commit")
        page.wait_for_load_state("domcontentloaded")
        yield page


def _measure_startup(server: StaticServer) -> dict[str, float]:
    timings_ms = []
    for _ in range(_STARTUP_RUN_COUNT):
        with _open_uncached_page(f"{server.origin}/bare/") as page:
            baseline_ms = page.evaluate("started")
        with _open_uncached_page(f"{server.origin}/web/") as page:
            timings_ms.append((baseline_ms, *page.evaluate("marks")))
    baseline_s, island_s, live_dice_s, scorecard_s, first_throw_s = (
        statistics.median(samples) / 1000 for samples in zip(*timings_ms, strict=True)
    )
    durations_s = {
        "pyodide_s": baseline_s,
        "island_s": island_s,
        "live_dice_s": live_dice_s,
        "card_s": scorecard_s,
        "first_throw_s": first_throw_s,
    }
    return durations_s | {
        "island_ratio": island_s / baseline_s,
        "first_throw_ratio": first_throw_s / baseline_s,
    }


def _measure_gameplay_metrics(server: StaticServer) -> dict[str, float]:
    server.requested_paths.clear()
    with _open_uncached_page(f"{server.origin}/web/") as page:
        page.keyboard.press("Shift")  # the first touch or key press loads the sounds
        page.evaluate("marks")
        metrics = {"first_throw_mb": _compute_download_mb(server.directory, server.requested_paths)}
        page.wait_for_timeout(_IDLE_MS)
        metrics["tap_ms_p95"] = _compute_p95(page.evaluate(_TAP_SCRIPT, _TAP_COUNT))
        page.click("#hint")
        page.wait_for_timeout(500)
        page.click("#dialog [data-id=confirm]")
        # These taps are measured while the coach worker starts, loads its model and searches.
        metrics["tap_ms_p95_coach_busy"] = _compute_p95(page.evaluate(_TAP_SCRIPT, 0))
        metrics["with_coach_mb"] = _compute_download_mb(server.directory, server.requested_paths)
        page.wait_for_timeout(_IDLE_MS)
        initial_frame_count = page.evaluate("frames_")
        page.wait_for_timeout(_IDLE_MS)
        return metrics | {"frames_at_rest": page.evaluate("frames_") - initial_frame_count}


def _open_rolled_game(browser: Browser, server: StaticServer, save_path: Path | None = None) -> Page:
    """Open the game in a new context that holds `save_path`, and wait until the first throw has landed."""
    context = browser.new_context(viewport={"width": 390, "height": 844}, service_workers="block", locale="en-GB")
    page = context.new_page()
    if save_path:
        page.goto(f"{server.origin}/web/manifest.json")
        store_save_file(page, save_path)
    page.goto(f"{server.origin}/web/")
    page.wait_for_selector("#card .line", state="attached")
    page.locator("#roll").dispatch_event("click")
    page.wait_for_selector("#dice-read:not(:empty)", state="attached")
    page.wait_for_timeout(_IDLE_MS)
    return page


def _measure_return_visit(server: StaticServer) -> dict[str, float]:
    """Alternate return visits to the game and to the baseline page, in one browser that has cached both."""
    timings_ms = []
    with launch_chromium() as browser:
        page = _open_rolled_game(browser, server)
        page.wait_for_timeout(_IDLE_MS)  # the memory snapshot is stored a few seconds into a visit
        page.add_init_script(_RETURN_TIMING_SCRIPT)
        for _ in range(1 + _STARTUP_RUN_COUNT):
            page.goto(f"{server.origin}/bare/")
            baseline_ms = page.evaluate("started")
            page.goto(f"{server.origin}/web/")
            timings_ms.append((baseline_ms, *page.evaluate("marks")))
    baseline_s, card_s, tap_s = (statistics.median(samples) / 1000 for samples in zip(*timings_ms[1:], strict=True))
    return {
        "return_pyodide_s": baseline_s,
        "return_card_s": card_s,
        "return_tap_s": tap_s,
        "return_card_ratio": card_s / baseline_s,
        "return_tap_ratio": tap_s / baseline_s,
    }


def _measure_long_history(server: StaticServer) -> dict[str, float]:
    """Alternate batches of taps between an empty save and one with `_STORED_GAME_COUNT` games."""
    history_directory = server.directory / "history"
    write_history(history_directory, _STORED_GAME_COUNT)
    save_path = history_directory / "maxiyatzy.db"
    with launch_chromium() as browser:
        empty_page, history_page = (_open_rolled_game(browser, server, path) for path in (None, save_path))
        empty_times_ms, history_times_ms = [], []
        for _ in range(_TAP_BATCH_COUNT):
            empty_times_ms += empty_page.evaluate(_TAP_SCRIPT, _TAP_COUNT // _TAP_BATCH_COUNT)
            history_times_ms += history_page.evaluate(_TAP_SCRIPT, _TAP_COUNT // _TAP_BATCH_COUNT)
        history_page.workers[0].evaluate(_COUNT_WRITES_SCRIPT)
        history_page.evaluate(_TAP_SCRIPT, 1)
        written_bytes = history_page.workers[0].evaluate("writtenBytes")
    empty_ms, history_ms = statistics.median(empty_times_ms), statistics.median(history_times_ms)
    return {
        "empty_tap_ms": empty_ms,
        "history_tap_ms": history_ms,
        "history_tap_ratio": history_ms / empty_ms,
        "history_file_mb": save_path.stat().st_size / 1e6,
        "tap_chunks_kb": written_bytes["file"] / 1e3,
        "tap_cache_kb": written_bytes["other"] / 1e3,
    }


def _compute_p95(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def _compute_download_mb(directory: Path, paths: Iterable[str]) -> float:
    downloaded_paths = (directory / (path + "index.html" * path.endswith("/")).lstrip("/") for path in set(paths))
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in downloaded_paths if file.is_file()) / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        shutil.copytree(ROOT_DIRECTORY / "dist" / "web", directory / "web")
        shutil.copytree(PYODIDE_DIRECTORY, directory / "bare")
        (directory / "bare" / "index.html").write_text(_BASELINE_PAGE, encoding="utf-8")
        (directory / "bare" / "bare.js").write_text(_BASELINE_WORKER, encoding="utf-8")
        with serve_directory(directory) as server:
            metrics = _measure_startup(server) | _measure_gameplay_metrics(server)
            metrics |= _measure_return_visit(server) | _measure_long_history(server)
    for metric_name, metric_value in metrics.items():
        limit_text = (
            f"{'within' if metric_value <= _UPPER_LIMITS[metric_name] else 'OVER'} {_UPPER_LIMITS[metric_name]}"
            if metric_name in _UPPER_LIMITS
            else ""
        )
        print(f"{metric_name:24}{metric_value:<8.2f}{limit_text}")


if __name__ == "__main__":
    main()
