"""This site, built as `make site` does in a copy: cold, then after an edit to the prose."""

import os
import shutil
import tempfile
from pathlib import Path

from tests.bench.processes import ROOT, site_build
from tests.bench.timing import in_turn, report


def copied(tree, folder):
    """A checkout's site, with no cache."""
    shutil.copytree(tree / "docs", folder / "docs")
    shutil.copy(tree / "mkdocs.yml", folder)
    return folder


def cold(folder, tree=ROOT):
    """A callable that builds a site from nothing."""

    def build():
        for made in ("site", ".evoreel-cache"):
            shutil.rmtree(folder / made, ignore_errors=True)
        site_build(folder, tree)()

    return build


def cold_and_warm(folder, tree=ROOT):
    build = site_build(folder, tree)
    return in_turn({"cold": build}, rounds=1) | in_turn({"after a prose edit": build}, rounds=5)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        seconds = cold_and_warm(copied(ROOT, Path(scratch)))
        report(f"This site, on {os.cpu_count()} cores", seconds)
