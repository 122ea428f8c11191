import logging
import os
import shutil
import signal
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from scripted_server import ScriptedServer

import alignprompt
from alignprompt.cli import main
from alignprompt.models.hosted import batches, faults

DATA = Path(os.environ.get("ALIGNPROMPT_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keep the user's cache from what `isolated` does not cover: doctests, and fixtures that outlive a test."""
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    os.environ["ALIGNPROMPT_CACHE"] = folder.name


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Work in an empty folder, with an empty cache and none of the user's keys."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALIGNPROMPT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ALIGNPROMPT_DATA", str(tmp_path / "data"))
    for provider in ("OPENAI", "ANTHROPIC"):
        for setting in ("API_KEY", "BASE_URL"):
            monkeypatch.delenv(f"{provider}_{setting}", raising=False)
    yield
    logging.getLogger("alignprompt").handlers.clear()


@pytest.fixture(scope="session")
def data():
    if not (DATA / "ncit-doid").is_dir():
        pytest.skip("needs the benchmark data: set ALIGNPROMPT_DATA to its folder")
    return DATA


@pytest.fixture(scope="session")
def ncit_doid(data):
    return alignprompt.load(data / "ncit-doid/ncit.owl"), alignprompt.load(data / "ncit-doid/doid.owl")


@pytest.fixture(scope="session")
def anatomy(data):
    return alignprompt.load(data / "anatomy/mouse.owl"), alignprompt.load(data / "anatomy/human.owl")


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command, and hold it to an exit code. Any unplanned exception fails the test."""

    def run(*arguments, code=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        ran = Ran(stopped.value.code, *capsys.readouterr())
        assert ran.code == code, ran.out + ran.err
        return ran

    return run


@pytest.fixture
def server(monkeypatch):
    """A scripted provider on loopback, which both SDKs are pointed at. Waits are cut short."""
    with ScriptedServer() as scripted:
        for name, value in scripted.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(faults, "FIRST_WAIT_SECONDS", 0.005)
        monkeypatch.setattr(batches, "FIRST_POLL_SECONDS", 0.005)
        yield scripted


@pytest.fixture
def interruptible():
    """A job that a shell started in the background ignores Ctrl-C, and so would its children."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright, from the dev extra")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A browser tab that must end with no script error and no request beyond this machine."""
    faults = []
    with browser.new_context(viewport={"width": 1300, "height": 800}) as context:
        tab = context.new_page()
        tab.set_default_timeout(15_000)
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        local = ("file:", "blob:", "data:", "http://127.0.0.1:")
        tab.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        yield tab
    assert not faults
