"""Licence collection, tested on wheels repacked from the installed packages."""

import json
import zipfile
from importlib import metadata

import pytest

from tools.build.licences import add_licences


def build_wheel(directory, package_name, contents_by_path):
    with zipfile.ZipFile(wheel_path := directory / f"{package_name}-1.whl", "w") as archive:
        for path, content in contents_by_path.items():
            archive.writestr(path, content)
    return wheel_path


def collect_licences(directory, package_name):
    contents_by_path = {
        str(file): file.read_binary() for file in metadata.files(package_name) if ".dist-info/" in str(file)
    }
    add_licences(directory, [build_wheel(directory, package_name, contents_by_path)])
    return contents_by_path, directory / "licences" / package_name


def test_all_speech_library_licences_are_shipped_regardless_of_file_name(tmp_path):
    pytest.importorskip("prism", reason="the speech library needs Python 3.11")
    contents_by_path, licence_directory = collect_licences(tmp_path, "prismatoid")
    texts_by_file_name = {
        path.rpartition("/")[2]: text for path, text in contents_by_path.items() if "/licenses/" in path
    }
    assert {"lgpl-2.1.txt", "apache-2.0.txt"} <= texts_by_file_name.keys()
    assert set(texts_by_file_name.values()) <= {file.read_bytes() for file in licence_directory.iterdir()}


def test_clipboard_crates_have_copyright_notices(tmp_path):
    _, licence_directory = collect_licences(tmp_path, "copykitten")
    notices_by_crate = {
        notice.split()[0]: notice for notice in (licence_directory / "crates.txt").read_text("utf-8").split("\n\n")
    }
    assert "Copyright (c) The image-rs Developers\n  MIT\n" in notices_by_crate["tiff"]
    assert "Copyright (c) the authors of arboard" in notices_by_crate["arboard"]


@pytest.mark.parametrize("licence_expression", ["GPL-3.0", "(MIT OR Apache-2.0) AND ISC"])
def test_crate_with_unshipped_licence_fails_build(tmp_path, licence_expression):
    crate = {"name": "odd", "version": "1", "purl": "pkg:cargo/odd@1", "licenses": [{"expression": licence_expression}]}
    contents_by_path = {
        "a-1.dist-info/LICENSE": "MIT",
        "a-1.dist-info/sboms/a.json": json.dumps({"components": [crate]}),
    }
    with pytest.raises(LookupError, match="the crate odd"):
        add_licences(tmp_path, [build_wheel(tmp_path, "a", contents_by_path)])
