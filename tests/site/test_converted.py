import logging

import pytest
from markdown import Markdown
from mkdocs.exceptions import Abort

from tests.site.sites import STILL, Site

PAGES = {
    "docs/index.md": "# Front *page*\n\n## Part\n\n### Within\n\n[That](other.md#there): $x^2$.",
    "docs/other.md": "# Other\n\n## There\n\n![A still.](still.toml)\n\n```python\nx = 1\n```\n",
    "docs/still.toml": STILL + 'claims.one.value = "1"\n',
}
STRICT = "validation: {anchors: warn}\n"


@pytest.fixture
def kept(tmp_path):
    return Site(tmp_path, PAGES, more=STRICT).build()


@pytest.fixture
def conversions(monkeypatch):
    texts, convert = [], Markdown.convert
    monkeypatch.setattr(
        Markdown, "convert", lambda md, text: convert(md, texts.append(text) or text)
    )
    return texts


def test_an_edit_converts_one_page_and_gives_the_site_of_a_cold_build(kept, conversions):
    kept.write({"docs/other.md": PAGES["docs/other.md"] + "\nMore."}).build()
    assert [text[:7] for text in conversions if text] == ["# Other"]
    warm = kept.published()
    (kept.root / ".evoreel-cache").rename(kept.root / "aside")
    assert kept.build().published() == warm


@pytest.mark.parametrize("other", [None, "# Other, with no such part"])
def test_a_kept_page_still_has_its_links_checked_in_every_build(kept, other):
    if other:
        kept.write({"docs/other.md": other})
    else:
        (kept.root / "docs/other.md").unlink()
    for _ in range(2):
        with pytest.raises(Abort, match="strict"):
            kept.build()


def test_a_quiet_build_does_not_hide_a_warning_from_the_next(kept, caplog):
    kept.write({"docs/index.md": "[Lost](nowhere.md)"})
    with caplog.at_level(logging.ERROR, "mkdocs"):
        kept.build()
    with pytest.raises(Abort, match="strict"):
        kept.build()


def test_a_bad_formula_fails_every_build(kept):
    kept.write({"docs/index.md": r"$\frac{1$"})
    for _ in range(2):
        with pytest.raises(Abort):
            kept.build()


def test_a_claim_in_a_heading_is_filled_in_every_build(kept):
    kept.write({"docs/index.md": "# Just [](still.toml#one)"})
    for _ in range(2):
        assert "<title>Just 1" in kept.build().html()


def test_a_forgotten_suffix_is_a_fault_only_while_there_is_such_a_figure(kept):
    kept.write({"docs/index.md": "![](../far)", "far.toml": STILL})
    with pytest.raises(Abort):
        kept.build()
    (kept.root / "far.toml").unlink()
    assert 'src="../far"' in kept.build().html()


def test_a_changed_setting_reaches_a_kept_page(kept):
    kept.configure(more="use_directory_urls: false")
    assert 'href="other.html#there"' in kept.build().html()
    kept.configure(more="use_directory_urls: false\nmarkdown_extensions: [toc: {permalink: here}]")
    assert ">here</a>" in kept.build().html()


def test_an_extension_that_reads_files_is_never_stale(kept):
    kept.configure(more="markdown_extensions: [pymdownx.snippets]")
    for words in ("At first", "And then"):
        kept.write({"docs/index.md": '--8<-- "part.txt"', "part.txt": words})
        assert words in kept.build().html()
