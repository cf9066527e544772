"""Whatever befalls a build, the next is right, and nothing half made or still running is left."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from click.testing import CliRunner

from evoreel.cli import main

posix = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")

FILM = """
landscape = "egg-carton"
seed = {seed}
generations = 12
video = {{ size = [320, 180], fps = 10, seconds = 3 }}
"""
NAMES = "première vue.toml", "b.toml"
RENDER = "render", *NAMES, "--out", "mes vidéos", "--formats", "mp4,gif,png,svg"


def lay_out(folder):
    folder.mkdir(exist_ok=True)
    for seed, name in enumerate(NAMES):
        (folder / name).write_text(FILM.format(seed=seed), encoding="utf-8")
    return folder


def published(folder):
    return {path.name: path.read_bytes() for path in (folder / "mes vidéos").glob("[!.]*")}


def here(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(scope="module")
def right(tmp_path_factory):
    """The files of an undisturbed build, in one process."""
    folder = lay_out(tmp_path_factory.mktemp("right"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert here(*RENDER, "--no-cache", "--workers", "1").exit_code == 0
    assert len(published(folder)) == 8
    return published(folder)


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(lay_out(tmp_path / "mon café"))
    return tmp_path / "mon café"


@pytest.fixture
def start():
    """Starts the command line as a terminal would, in a process group of its own."""
    started = []

    def start(*arguments, before=""):
        script = (
            f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{before}"
        )
        command = [sys.executable, "-c", f"{script}\nfrom evoreel.cli import main; main()"]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        started.append(psutil.Popen([*command, *arguments], start_new_session=True, **pipes))
        return started[-1]

    yield start
    for build in started:
        if not build.stderr.closed:  # the test failed, and may have left the group running
            with suppress(ProcessLookupError):
                os.killpg(build.pid, signal.SIGKILL) if os.name == "posix" else build.kill()


def finish(build):
    """Its messages. Every worker holds that pipe, so it closes only once all of them are gone."""
    return build.communicate(timeout=60)[1]


def wait_for(condition, build):
    deadline = time.monotonic() + 60
    while not condition():
        assert build.poll() is None and time.monotonic() < deadline
        time.sleep(0.002)


def painting(site):
    with suppress(FileNotFoundError):
        return any(site.glob(".evoreel-cache/evoreel-draft-*/new/figure.*"))


def assert_next_build_is_right(site, right):
    assert published(site).items() <= right.items()
    assert here(*RENDER, "--workers", "1").exit_code == 0
    assert published(site) == right


def test_cold_builds_give_the_same_bytes_whatever_the_workers_even_two_at_once(site, start, right):
    builds = [start(*RENDER, "--workers", workers) for workers in "12"]
    messages = [finish(build) for build in builds]
    assert [build.returncode for build in builds] == [0, 0], messages
    assert published(site) == right
    assert len(list((site / "mes vidéos").iterdir())) == len(right)


@posix
@pytest.mark.parametrize("moment", ["workers starting", "painting"])
@pytest.mark.parametrize("how", ["kill", "ctrl-c"])
def test_a_stopped_build_leaves_no_process_and_no_half_file(site, start, right, how, moment):
    build = start(*RENDER, "--workers", "2")
    if moment == "painting":
        wait_for(lambda: painting(site), build)
    else:
        wait_for(lambda: len(build.children()) >= 4, build)  # two are joblib's bookkeepers
        time.sleep(0.1)
    build.kill() if how == "kill" else os.killpg(build.pid, signal.SIGINT)
    messages = finish(build)
    if how == "ctrl-c":
        assert build.returncode == 130
        assert "Traceback" not in messages and "Warning" not in messages, messages
    assert_next_build_is_right(site, right)


@posix
@pytest.mark.parametrize("rename", [1, 3, 4])
def test_a_kill_just_before_a_file_would_appear(site, start, right, rename):
    before = f"""
import itertools, os, sys
renames = itertools.count(1)
def watch(event, arguments):
    if event == "os.rename" and "__pycache__" not in str(arguments) and next(renames) == {rename}:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
"""
    build = start(*RENDER, "--workers", "1", before=before)
    finish(build)
    assert build.returncode == -signal.SIGKILL
    assert_next_build_is_right(site, right)


@posix
def test_a_worker_that_dies_is_reported(site, start, right):
    build = start(*RENDER, "--workers", "2")
    wait_for(lambda: painting(site), build)
    for child in build.children():
        if "LokyProcess" in " ".join(child.cmdline()):
            with suppress(psutil.NoSuchProcess):
                child.kill()
    messages = finish(build)
    assert build.returncode == 2 and "--workers 1" in messages and "Traceback" not in messages
    assert_next_build_is_right(site, right)


def no_room_past(size):
    """To a process, a limit on a file's size is a full disk: a write fails part of the way in."""
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


@posix
@pytest.mark.parametrize("warm", [False, True])
def test_a_full_disk_gives_a_message_and_spoils_nothing(site, start, right, warm):
    if warm:  # then it fills up while the files are published
        here(*RENDER, "--workers", "1")
    build = start(*RENDER, "--workers", "1", before=no_room_past(3000))
    messages = finish(build)
    assert build.returncode == 2 and "disk" in messages and "Traceback" not in messages, messages
    assert ("mes vidéos" if warm else ".evoreel-cache") in messages
    assert published(site) == (right if warm else {})
    assert not [*site.glob("mes vidéos/.*"), *site.glob(".evoreel-cache/*draft*")]
    assert_next_build_is_right(site, right)


@posix
def test_a_full_disk_leaves_the_old_lock(site, start):
    here("lock", NAMES[0])
    old = (site / "evoreel.lock").read_bytes()
    build = start("lock", "--workers", "1", before=no_room_past(len(old)))
    assert "disk" in finish(build) and build.returncode == 2
    assert (site / "evoreel.lock").read_bytes() == old
    assert {path.name for path in site.iterdir()} == {*NAMES, "evoreel.lock"}


def test_a_damaged_cache_is_never_published(site, right):
    here(*RENDER, "--workers", "1")
    shutil.rmtree(site / "mes vidéos")
    first, second = (film.parent for film in site.glob(".evoreel-cache/*entry*/figure.mp4"))
    (first / "figure.mp4").write_bytes((second / "figure.mp4").read_bytes())
    (second / "record").write_bytes(b"{")
    assert_next_build_is_right(site, right)


def test_figures_of_the_same_name_never_overwrite_each_other(site, right):
    (site / "other").mkdir()
    shutil.copy(NAMES[0], "other/b.toml")
    refused = here("render", "b.toml", "other/b.toml", "--out", "both")
    assert refused.exit_code == 2 and "Rename one" in refused.stderr
    assert not list(site.glob("both/*"))
    for path, out in (("b.toml", "one"), ("other/b.toml", "two")):  # through one cache
        here("render", path, "--out", out, "--formats", "png")
    assert (site / "one/b.png").read_bytes() == right["b.png"]
    assert (site / "two/b.png").read_bytes() == right["première vue.png"]


def test_rendering_and_cleaning_leave_the_users_files(site):
    mine = [site / "mes vidéos" / "b.txt", site / ".evoreel-cache" / "notes.txt"]
    for path in mine:
        path.parent.mkdir()
        path.write_bytes(b"mine")
    here("render", "b.toml", "--out", "mes vidéos", "--formats", "png")
    entries = len(list(site.glob(".evoreel-cache/*entry*")))
    assert entries and f"Removed {entries} entr" in here("clean").stderr
    assert not list(site.glob(".evoreel-cache/*entry*"))
    assert [path.read_bytes() for path in mine] == [b"mine", b"mine"]
    assert "b.png" in published(site)
