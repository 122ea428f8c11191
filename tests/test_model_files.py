"""Pinned downloads, and the store of converted models."""

import os
from pathlib import Path

import huggingface_hub
import pytest
from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.errors import LocalEntryNotFoundError
from samples import write
from tiny_bert import tiny_bert, use_hub_cache

from alignprompt import defaults
from alignprompt.errors import ModelError
from alignprompt.models import conversion
from alignprompt.models.converted import converted
from alignprompt.models.encoders import BertEncoder, open_encoder
from alignprompt.models.hub import PINNED_REVISIONS, ModelFiles
from alignprompt.models.local_registry import FLAN_MODELS

STORE = Path("hub/alignprompt")


@pytest.fixture
def source(monkeypatch, isolated):
    use_hub_cache(monkeypatch, "hub")
    return Path(tiny_bert("model"))


@pytest.fixture
def downloads(monkeypatch, source):
    """The hub is out of reach; this lists what was asked of it."""
    asked = []

    def unreachable(name, file, revision):
        asked.append((file, revision))
        raise LocalEntryNotFoundError("no network")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    return asked


def cached_as_main(name, commit):
    repository = f"hub/models--{name.replace('/', '--')}"
    write(f"{repository}/refs/main", commit)
    return tiny_bert(f"{repository}/snapshots/{commit}")


@pytest.mark.parametrize("name", [defaults.ENCODER, *(f"google/{name}" for name in FLAN_MODELS)])
def test_a_default_model_is_its_pinned_commit_whatever_main_is(downloads, name):
    cached_as_main(name, "f" * 40)
    with pytest.raises(ModelError, match="no network"):
        ModelFiles(name)
    assert downloads == [("config.json", PINNED_REVISIONS[name])]


def test_another_models_files_come_from_one_commit_and_work_offline(downloads):
    cached_as_main("someone/model", "f" * 40)
    assert isinstance(open_encoder("someone/model").encoder, BertEncoder)
    assert {revision for _, revision in downloads} == {"f" * 40}


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_conversion_lies_in_the_hub_cache_for_all_to_read(source):
    before = os.umask(0o022)
    try:
        folder = converted(source, "bert")
    finally:
        os.umask(before)
    assert folder.parent == STORE.resolve()
    assert {path.stat().st_mode & 0o777 for path in (STORE, folder)} == {0o755}
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o644}


def test_a_hub_cache_that_cannot_be_written_leads_to_the_users_own(source):
    write(STORE, "a file, where even root cannot make a folder")
    assert converted(source, "bert").parent == Path("cache/models").resolve()


def test_an_earlier_versions_conversion_is_used(source, monkeypatch):
    folder = converted(source, "bert")
    STORE.rename("alignprompt")
    monkeypatch.setattr(constants, "HF_HOME", str(Path.cwd()))
    assert converted(source, "bert") == Path.cwd() / "alignprompt" / folder.name


def test_what_a_killed_conversion_left_is_removed_but_not_one_under_way(source):
    for _ in ("before the conversion", "after it"):
        left = write(STORE / "killed.partial/model.bin", "half").parent
        converted(source, "bert")
        assert not left.exists()
    write(left / "model.bin", "half")
    with FileLock(STORE / ".lock"):
        converted(source, "bert")
    assert left.exists()


def test_a_full_disk_is_named_and_leaves_nothing(source, monkeypatch):
    def fill(source, output):
        write(output / "model.bin", "half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(conversion, "convert_bert", fill)
    with pytest.raises(ModelError, match="No space left on device"):
        converted(source, "bert")
    assert not list(Path().rglob("model.bin"))
