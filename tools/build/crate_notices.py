"""Generates licence notices for the Rust crates in a wheel, which ships only their CycloneDX SBOM."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def format_crate_notices(sbom_paths: Iterable[Path], shipped_licences: set[str]) -> str:
    """Format a licence notice for each Rust crate listed in the SBOM files at `sbom_paths`.

    Raises `LookupError` if a crate's licence isn't in `shipped_licences`.
    """
    components = (
        component for file in sorted(sbom_paths) for component in json.loads(file.read_bytes()).get("components", ())
    )
    crates = (component for component in components if component.get("purl", "").startswith("pkg:cargo/"))
    return "\n".join(_format_notice(crate, shipped_licences) for crate in crates if crate.get("scope") != "excluded")


def _format_notice(crate: dict[str, Any], shipped_licences: set[str]) -> str:
    crate_name = crate["name"]
    licence_expression = " AND ".join(licence["expression"] for licence in crate.get("licenses", ()))
    if not all(
        shipped_licences.intersection(re.findall(r"[\w.-]+", alternatives))
        for alternatives in licence_expression.split(" AND ")
    ):
        raise LookupError(
            f"the crate {crate_name} is under {licence_expression or 'no licence'}: add the text to tools/build/notices"
        )
    authors = crate.get("author") or f"the authors of {crate_name}"
    source_url = f"https://crates.io/crates/{crate_name}/{crate['version']}"
    return f"{crate_name} {crate['version']}\n  Copyright (c) {authors}\n  {licence_expression}\n  {source_url}\n"
