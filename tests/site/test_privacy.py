import logging
import shutil
from urllib.error import HTTPError

import pytest
from mkdocs.exceptions import Abort

from tests.site.sites import OWN, STILL, Site, broken_links, get, until

CLAIM = "[](figures/own.toml#start)"
PRIVATE = {"mine.py", "helper.py", "secret.csv"}
TABLE = 'kind = "recorded"\ndata = "{}"\n'
RUN = "generation,member,x,y,fitness\n0,0,1,2,5\n1,0,1,1,2\n"


def beside(site, folder="figures/"):
    return {name.removeprefix(folder) for name in site.published() if name.startswith(folder)}


def empty(folder, *names):
    return {f"docs/{folder}/{name}": "" for name in names}


@pytest.fixture
def own(tmp_path):
    others = empty("figures", "photo.jpg", "__pycache__/mine.cpython-311.pyc")
    return Site(tmp_path, OWN | others | {"docs/index.md": "Nothing yet."})


@pytest.mark.parametrize("page", [CLAIM, "Nothing yet."])
def test_beside_code_only_figure_files_are_published(own, page):
    names = "mine.py~", "a.h5", "run.log", "x.env", "lib/a.js", "report.html", "LICENSE"
    own.write({"docs/index.md": page, "docs/figures/keys.toml": "token = 'x'"})
    assert beside(own.write(empty("figures", *names)).build()) == {"own.toml"}


def test_elsewhere_the_webs_own_types_are_published_too(own):
    web = {"a.PNG", "a.css", "a.js", "a.woff2", "a.html"}
    own.write(empty("else", *web, "a.csv", "a.pdf", "a.json", "a.parquet", "a.png.bak"))
    assert beside(own.build(), "else/") == web


def test_a_host_gets_its_files_even_beside_code(tmp_path):
    site = Site(tmp_path, empty(".", "index.md", "x.py", "robots.txt", "CNAME", "notes.txt"))
    assert {"robots.txt", "CNAME", "notes.txt"} & site.build().published().keys() == {
        "robots.txt",
        "CNAME",
    }


def test_a_site_with_no_code_or_data_is_published_whole(tmp_path):
    files = empty("figures", "a.pdf", "a.jpg") | {"docs/figures/x.toml": STILL}
    site = Site(tmp_path, files | empty(".", "index.md", "a.csv")).build()
    assert beside(site) == {"a.pdf", "a.jpg", "x.toml"}
    assert "a.csv" in site.published()


def test_publishing_runs_no_code(own):
    own.write({"docs/figures/mine.py": f"open({str(own.root / 'ran')!r}, 'w')"}).build()
    assert not (own.root / "ran").exists()


@pytest.mark.parametrize(
    "link",
    [
        "[Code](../figures/mine.py)",
        "<a href='../figures/min%65.py?raw#L1'>Code</a>",
        "<A HREF=../figures/mine.py>Code</A>",
        "[Code](/blog/figures/mine.py)",
        "[Code](https://example.org/blog/figures/mine.py)",
        "[Code](http://Example.org/blog/figures/mine.py)",
        "<img srcset='a.png 1x, ../figures/mine.py 2x'>",
        '<p style="background: url(../figures/mine.py)"></p>',
    ],
)
def test_a_link_publishes_that_file_alone(own, link):
    own.configure(more="site_url: https://example.org/blog\nuse_directory_urls: false")
    assert beside(own.write({"docs/a/b.md": link}).build()) & PRIVATE == {"mine.py"}


def test_a_site_without_its_url_may_lie_under_any_path(own):
    own.write({"docs/index.md": "[Code](/blog/figures/mine.py)", "docs/mine.py": ""}).build()
    assert [name for name in own.published() if name.endswith(".py")] == ["figures/mine.py"]


def test_what_no_reader_can_follow_is_no_link(own):
    link = '<a href="figures/secret.csv">data</a>'
    page = f"""`{link}` <!-- {link} --> <!-- [data](figures/secret.csv) --> figures/secret.csv

<script>'{link}'</script>
<template>{link}</template>
<style>/* url(figures/secret.csv) */</style>

[a](https://example.com/blog/figures/secret.csv) [b](/other/figures/secret.csv)

[unused]: figures/secret.csv
"""
    own.write({"docs/index.md": page, "docs/draft.md": link, "docs/gone.md": link})
    own.configure(
        more="site_url: https://example.org/blog/\nuse_directory_urls: false\n"
        "draft_docs: draft.md\nexclude_docs: gone.md\nnot_in_nav: figures/secret.csv\n"
        "# figures/secret.csv"
    )
    assert beside(own.build()) == {"own.toml"}


def test_settings_stylesheets_and_templates_publish_what_they_name(own):
    wanted = {"a.css", "b.css", "f.woff2", "menu.pdf", "foot.pdf", "theme.pdf", "in.html", "in.csv"}
    own.write(empty("figures", *wanted, "old.png")).write(
        {
            "docs/figures/a.css": '@import "b.css"; /* url(old.png) */',
            "docs/figures/b.css": "@font-face { src: url('f.woff2?v=1') }",
            "docs/figures/in.html": '<a href="in.csv">Data</a>',
            "docs/index.md": '<iframe src="figures/in.html"></iframe>',
            "custom/404.html": '<a href="/figures/theme.pdf">Paper</a>',
        }
    )
    own.configure(
        "{name: evoreel, custom_dir: custom}",
        "extra_css: [figures/a.css]\nnav: [index.md, Paper: figures/menu.pdf]\n"
        "copyright: <a href='figures/foot.pdf'>Terms</a>",
    )
    assert beside(own.build()) == {"own.toml", *wanted}


def test_the_publish_option_and_the_line_on_the_rest(own, caplog):
    caplog.set_level(logging.INFO)
    own.write(empty("downloads", "a.csv", "b.npy", "deep/c.csv") | empty("figures", "a.csv"))
    own.configure(options="publish: ['downloads/*.csv', a.csv, figures/photo.jpg]")
    assert beside(own.build(), "downloads/") == {"a.csv"}
    assert beside(own) == {"own.toml", "photo.jpg"}
    (line,) = [each for each in caplog.messages if "Held back" in each]
    assert "6 files" in line
    assert "downloads/b.npy, downloads/deep/c.csv, figures/a.csv, figures/helper.py" in line


@pytest.mark.parametrize("pattern", ["['../*']", "['/etc']", "['']", "['**.csv']", "a.csv"])
def test_a_bad_pattern_is_named(own, caplog, pattern):
    own.configure(options=f"publish: {pattern}")
    with pytest.raises(Abort):
        own.build()
    assert "publish" in caplog.text


@pytest.mark.parametrize("figure", [TABLE, "= broken\n" + TABLE, TABLE.replace("{}", "x{}")])
def test_data_alone_guards_its_folder_though_its_figure_is_broken(tmp_path, figure):
    files = {"docs/a/f.toml": figure.format("run.csv"), "docs/a/run.csv": RUN, "docs/index.md": ""}
    assert beside(Site(tmp_path, files | empty("a", "scan.png")).build(), "a/") <= {"f.toml"}


@pytest.mark.parametrize(("folder", "cache"), [("a", True), ("figures", False)])
def test_data_stays_out_after_its_figure_is_gone(tmp_path, folder, cache):
    files = {f"docs/{folder}/f.toml": TABLE.format("run.csv"), f"docs/{folder}/run.csv": RUN}
    site = Site(tmp_path, files | {"docs/index.md": ""}).build()
    (tmp_path / "docs" / folder / "f.toml").unlink()
    if not cache:
        shutil.rmtree(tmp_path / ".evoreel-cache")
    for _ in range(2):
        assert beside(site.build(), f"{folder}/") == set()


def test_what_code_read_stays_out_after_the_code_is_gone(tmp_path):
    site = Site(tmp_path, empty("a", "mine.py", "raw.dat", "scan.png", "index.md")).build()
    (tmp_path / "docs/a/mine.py").unlink()
    assert beside(site.build(), "a/") == {"index.html"}


def test_another_name_for_a_private_file_is_private(own):
    (own.root / "docs/alias.jpg").symlink_to("figures/photo.jpg")
    assert "alias.jpg" not in own.build().published()


@pytest.mark.parametrize("link", ["", "[Notes](figures/notes.md)"])
@pytest.mark.parametrize("nav", ["", "nav: [index.md]"])
def test_markdown_that_code_names_is_no_page_unless_linked(own, link, nav):
    own.write({"docs/figures/mine.py": "open('Notes.md')", "docs/index.md": link})
    own.write({"docs/figures/notes.md": "Hush [data](secret.csv)", "docs/figures/page.md": ""})
    own.configure(more=nav, plugins="search")
    published = own.build().published()
    assert any(b"Hush" in content for content in published.values()) == bool(link)
    assert ("secret.csv" in beside(own)) == bool(link)
    assert "page/index.html" in beside(own)


@pytest.mark.parametrize(
    ("name", "code", "inputs"),
    [
        ("figures/hush 1.md", "open('hush 1.md')", ""),
        ("figures/hush-7.md", "open(f'hush-{seed}.md', 'w')", ""),
        ("figures/in/a.md", "Path('in').glob('*.md')", ""),
        ("figures/a.markdown", "open(name + '.markdown')", ""),
        ("hush/a.md", "open('../hush/a.md')", ""),
        ("hush/a.md", "", "inputs = ['../hush']\n"),
        ("figures/a.md", "open('a.md') is broken code (", ""),
    ],
)
def test_with_no_nav_such_markdown_leaves_the_menu_and_is_named(own, caplog, name, code, inputs):
    caplog.set_level(logging.INFO)
    own.write(empty("a", *(f"{number}.csv" for number in range(12))))
    own.write({"docs/figures/own.toml": inputs + OWN["docs/figures/own.toml"]})
    own.write({"docs/figures/mine.py": code, f"docs/{name}": "# Hush", "docs/z/last.md": ""})
    assert not any(b"Hush" in content for content in own.build().published().values())
    assert name in caplog.text
    assert 'rel="next" href="z/last.html"' in own.html()
    assert not broken_links(own)
    for gone in ("mine.py", "own.toml"):
        (own.root / "docs/figures" / gone).unlink()
    assert not any(b"Hush" in content for content in own.build().published().values())


def test_with_no_nav_an_ordinary_page_stays(tmp_path):
    code = """"As about.md says."
open("index.md"), open("shown.md"), open("kept.md"), open("notes.md")  # see "../docs/about.md"
"""
    files = empty(".", "index.md", "about.md", "kept.md", "release-notes.md", "notes.md")
    files |= {"docs/mine.py": code, "docs/shown.md": "![](x.toml)", "docs/x.toml": STILL}
    site = Site(tmp_path, files)
    site.configure(options="workers: 1, publish: [kept.md]")
    pages = {name.partition("/")[0] for name in site.build().published() if "index.html" in name}
    assert pages == {"index.html", "about", "kept", "release-notes", "shown"}


def test_a_dirty_build_keeps_what_is_linked_and_takes_back_the_rest(own):
    own.write({"docs/a.md": "[a](figures/mine.py)", "docs/b.md": "[b](figures/secret.csv)"}).build()
    own.write({"docs/b.md": "No more."}).build(strict=False, dirty=True)
    assert beside(own) == {"own.toml", "mine.py"}


def test_the_server_keeps_files_back_and_takes_them_back(own):
    def served(name):
        try:
            return bool(get(f"{address}blog/figures/{name}"))
        except HTTPError:
            return False

    own.configure(more="site_url: https://example.org/blog/")
    own.write({"docs/index.md": "[Code](https://example.org/blog/figures/helper.py)"})
    with own.serve("--livereload", "--dirty") as (address, _):
        assert served("helper.py")
        assert not served("secret.csv")
        own.write({"docs/index.md": "[Code](figures/mine.py)"})
        until(lambda: served("mine.py"), 30)
        assert not served("helper.py")


def test_edited_data_reaches_the_page(own):
    own.write({"docs/index.md": CLAIM})
    assert ">300</span>" in own.build().html()
    assert ">500</span>" in own.write({"docs/figures/secret.csv": "500"}).build().html()
