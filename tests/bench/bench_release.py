"""This tree against another checkout, such as a release, in this environment.

Both build the other's front article. Then each builds its own whole site.
"""

import compileall
import shutil
import tempfile
from pathlib import Path

from tests.bench.bench_site import cold, copied
from tests.bench.processes import ROOT, command, search_file, site_build
from tests.bench.timing import in_turn, options, report

OURS, THEIRS = "evoreel", "the other checkout"
# The article's links to other pages lead nowhere here.
ALONE = "nav: [index.md]\nvalidation: {links: {not_found: ignore}}\n"


def article(tree, folder):
    shutil.copytree(tree / "docs/figures", folder / "docs/figures")
    shutil.copy(tree / "docs/index.md", folder / "docs")
    settings = (tree / "mkdocs.yml").read_text(encoding="utf-8").partition("\nvalidation:")[0]
    (folder / "mkdocs.yml").write_text(f"{settings}\n{ALONE}", encoding="utf-8")
    return folder


def main():
    if not options.against:
        print("\nAgainst another checkout\n  skipped: give --against PATH")
        return
    trees = {OURS: ROOT, THEIRS: options.against.resolve()}
    for tree in trees.values():
        if not (tree / "gen/evoreel").is_dir():
            raise SystemExit(f"{tree} is not a checkout of evoreel.")
        compileall.compile_dir(tree / "gen", quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        clip = "evoreel", "render", search_file(folder / "clip.toml"), "--no-cache", "--out"
        ways = {
            name: command(*clip, folder / f"clip of {name}", tree=tree)
            for name, tree in trees.items()
        }
        report("The reference clip", in_turn(ways))

        articles = {name: article(trees[THEIRS], folder / f"article of {name}") for name in trees}
        ways = {name: cold(articles[name], tree) for name, tree in trees.items()}
        report("The other checkout's front article, cold", in_turn(ways))

        sites = {name: copied(tree, folder / name) for name, tree in trees.items()}
        for when, build, rounds in (("cold", cold, 3), ("after a prose edit", site_build, 5)):
            ways = {name: build(sites[name], tree) for name, tree in trees.items()}
            report(f"Each one's whole site, {when}", in_turn(ways, rounds))
