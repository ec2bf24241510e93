"""Tests that serialized keys and protocol names stay unchanged when an identifier is renamed.

After an intended format change, `MAXIYATZY_UPDATE_GOLDEN=1` rewrites the golden files.
"""

import io
import json
import os
import re
from dataclasses import asdict
from functools import reduce
from importlib import import_module
from pathlib import Path

from maxiyatzy.cli.advise import iter_json_responses
from maxiyatzy.repository.settings import STORED_KEYS, Settings
from maxiyatzy.solver.choices import ScoreBreakdown
from maxiyatzy.solver.facts import ScoreKind
from maxiyatzy.storage.exporting import PORTABLE_SETTINGS
from maxiyatzy.webapp.browser.browser_app import BrowserApp
from maxiyatzy.webapp.browser.executors import CoachRequest

GOLDEN_DIRECTORY = Path(__file__).parent / "golden"
WORKER_DIRECTORY = Path(__file__).parents[2] / "web" / "edition"


def assert_matches_golden(file_name, actual_entries):
    golden_path = GOLDEN_DIRECTORY / file_name
    if os.environ.get("MAXIYATZY_UPDATE_GOLDEN"):
        json_lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in actual_entries.items())
        golden_path.write_text("{\n" + ",\n".join(json_lines) + "\n}\n", encoding="utf-8")
    assert actual_entries == json.loads(golden_path.read_text(encoding="utf-8"))


def test_advise_json_keys_match_the_golden_file():
    position_request = {
        "rules": "maxi",
        "open": ["sixes", "tower"],
        "upper": 60,
        "rolls_left": 4,
        "dice": [1, 3, 3, 6, 6, 6],
    }
    response = json.loads(
        next(iter_json_responses(io.BytesIO(json.dumps(position_request).encode()), include_explanation=True))
    )
    best_move = response["moves"][0]
    actual_entries = {
        "response": list(response),
        "move": list(best_move),
        "parts": list(best_move["parts"]),
        "part_indices": ScoreBreakdown(0, 1, 2, 3).to_dict(),
        "score_fact_kinds": [kind.value for kind in ScoreKind],
    }
    assert_matches_golden("advise.json", actual_entries)


def test_setting_keys_and_defaults_match_the_golden_file():
    default_settings = asdict(Settings())
    assert tuple(default_settings) == STORED_KEYS
    assert set(PORTABLE_SETTINGS) <= set(STORED_KEYS)
    assert_matches_golden("settings.json", default_settings)


def test_python_names_that_the_web_workers_use_exist(tmp_path):
    worker_source = "\n".join(path.read_text(encoding="utf-8") for path in WORKER_DIRECTORY.glob("*_worker.js"))
    stripped_source = re.sub(r'//.*|"maxiyatzy[\w.]*"', "", worker_source)
    (app_module_literal,) = re.findall(r"const APP_MODULE = (.+);", worker_source)
    inlined_source = worker_source.replace("APP_MODULE", app_module_literal)
    python_imports = re.findall(r'pyimport\("(maxiyatzy[\w.]*)"\)\s*\.(\w+)', inlined_source)
    assert len(python_imports) == 2
    for module_name, attribute_name in python_imports:
        assert hasattr(import_module(module_name), attribute_name)
    app = BrowserApp(str(tmp_path), str(tmp_path), "https://example.org/")
    for variable_name, python_object in {"app": app, "coachRequest": CoachRequest("", b"")}.items():
        attribute_paths = set(re.findall(rf"\b{variable_name}\.([\w.]+)", stripped_source))
        assert attribute_paths
        for attribute_path in attribute_paths:
            # Of PyProxy.
            attribute_names = (name for name in attribute_path.split(".") if name not in ("toJs", "destroy"))
            reduce(getattr, attribute_names, python_object)
