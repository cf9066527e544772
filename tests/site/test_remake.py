import html
import re
import shlex
from contextlib import chdir
from pathlib import Path
from urllib.parse import unquote

import pytest
from click.testing import CliRunner
from mkdocs.config import load_config

from evoreel.cli import main
from evoreel.figures.cache import Cache
from evoreel.figures.figure import FigureFile
from evoreel.site import docs, remake
from evoreel.site.privacy import AllowList, Source
from tests.site.sites import OWN, Site, tags

ROOT = Path(__file__).parents[2]
STILL = 'kind = "construction"\n' + OWN["docs/figures/own.toml"].partition("claims")[0]
PAGE = {"docs/index.md": "![](figures/my%20own.toml)", "docs/figures/my own.toml": STILL}


def built(tmp_path, publish, files=()):
    site = Site(tmp_path / "author", OWN | PAGE | dict(files))
    site.configure(more="use_directory_urls: false", options=f"workers: 1, publish: {publish}")
    notes = site.build().html().partition("Remake it")[2].partition("</dd>")[0]
    return site, notes


def remade(site, notes):
    """A reader's folder, after they have done what the notes say."""
    reader = Site(site.root.with_name("reader"))
    (reader.root / "mkdocs.yml").unlink()
    saved = dict(re.findall(r'<a href="([^"]*)" download[^>]*>([^<]*)</a>', notes))
    reader.write({name: site.html(unquote(url)) for url, name in saved.items()})
    (command,) = re.findall("<code>evoreel (.*)</code>", notes)
    with chdir(reader.root):
        result = CliRunner().invoke(main, shlex.split(html.unescape(command)))
    assert result.exit_code == 0, result.output
    return reader.root


def test_a_remade_figure_has_the_sites_colours(tmp_path):
    style = '# a remark\n[light]\nprimary = "crimson"\npage = "#fffff0"\n[dark]\nink = "white"'
    site, notes = built(tmp_path, "[figures]", {"evoreel.toml": style})
    reader = remade(site, notes)
    shown = site.published()["assets/evoreel/media/figures/my own/my own.png"]
    assert (reader / "out/my own.png").read_bytes() == shown
    assert "remark" not in (reader / "evoreel.toml").read_text()


def test_the_command_works_on_the_downloads(tmp_path):
    moved = OWN["docs/figures/helper.py"].replace("secret.csv", "../data/open.csv")
    files = {"docs/figures/helper.py": moved + "import yaml", "docs/data/open.csv": "1"}
    site, notes = built(tmp_path, "[figures, data]", files)
    assert notes.count(" download") == 4
    assert (remade(site, notes) / "out/my own.png").exists()
    assert "imports yaml." in notes
    assert "not published" not in notes


def test_the_notes_do_not_name_the_files_that_a_pattern_matches(tmp_path):
    files = {f"docs/figures/runs/patient{n}.csv": "evals,fitness\n1,2\n5,1" for n in range(3)}
    files["docs/figures/my own.toml"] = 'kind = "bands"\ndata = "runs/*.csv"'
    _, notes = built(tmp_path, "[]", files)
    assert "It needs code or data, which" in notes and "patient" not in notes


@pytest.mark.parametrize(
    ("publish", "words"),
    [
        ("[]", "It needs mine.py and other files, which"),
        ("['**/*.py']", "It needs code or data, which"),
        ("['**/*.py', '**/*.csv']", "may read files that"),
    ],
)
def test_the_notes_say_what_the_author_kept_back(tmp_path, publish, words):
    site, notes = built(tmp_path, publish, {"docs/figures/scan.png": ""})
    assert f"{words} the author has not published" in notes
    assert ("evoreel render" in notes) == ("may" in words)
    assert ("secret" in notes) == ("figures/secret.csv" in site.published())
    assert all(unquote(tag["href"]) in site.published() for tag in tags(notes, "a"))


def test_our_own_figures_keep_nothing_back(tmp_path):
    folder = (ROOT / "docs").resolve()
    paths = [each for each in folder.rglob("*.*") if each.suffix not in (".md", ".pyc")]
    allowed = AllowList(folder, [], Cache(tmp_path))
    names = {path: path.relative_to(folder).as_posix() for path in paths}
    sources = [Source(name, path, name) for path, name in names.items()]
    allowed.sort(sources, docs.settings(load_config(str(ROOT / "mkdocs.yml"))))
    held = [each.path for each in allowed.held.values()]
    for path in folder.rglob("*.toml"):
        recipe = remake.recipe(
            FigureFile.load(path), lambda p: names.get(p, "") * (p not in held), held
        )
        assert not (recipe.missing or recipe.may_miss), path
