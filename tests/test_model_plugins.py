"""Models from other packages. Each test lays out a real distribution, as an installer would."""

import sys

import pytest
from samples import CLINIC, REGISTRY, write

from alignprompt.errors import InputError, ModelError
from alignprompt.models import ModelOptions, open_model
from alignprompt.models.cost import Budget

WORKING = """
from alignprompt.models import Reply

class Agreeable:
    def __init__(self, identifier, options, budget):
        self.name, self.identity = f"myco:{identifier}", {"id": identifier}
        self.options, self.budget = options, budget

    def answer(self, prompts):
        for place, _ in enumerate(prompts):
            yield place, Reply("yes")

make = Agreeable
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    packages = []

    def lay_out(code, prefixes=("myco",), package="myco_models"):
        write(f"site/{package}.py", code)
        write(f"site/{package}-1.0.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        entries = "".join(f"{prefix} = {package}:make\n" for prefix in prefixes)
        write(f"site/{package}-1.0.dist-info/entry_points.txt", f"[alignprompt.models]\n{entries}")
        monkeypatch.syspath_prepend(tmp_path / "site")
        packages.append(package)

    yield lay_out
    for package in packages:
        sys.modules.pop(package, None)


def test_a_plugins_model_judges_an_alignment(install, cli):
    install(WORKING)
    ran = cli("align", CLINIC, REGISTRY, "-o", "out.tsv", "--model", "myco:large", "--encoder", "none")
    assert "myco:large: " in ran.out


def test_the_factory_gets_the_id_the_options_and_the_runs_cap(install):
    install(WORKING)
    options, budget = ModelOptions(max_tokens=7), Budget(2)
    model = open_model("MyCo:Team/large:v2", options, budget)
    assert (model.name, model.options, model.budget) == ("myco:Team/large:v2", options, budget)


def test_a_plugin_cannot_shadow_a_built_in_name(install):
    install(WORKING, prefixes=("openai", "hf", "flan-t5-small", "none"))
    assert open_model("openai:gpt-6-luna").abilities.billing
    assert open_model("flan-t5-small").name == "flan-t5-small"
    for name in ("hf", "openai:", "flan-t5-small:other", "none:other"):
        with pytest.raises(InputError, match="unknown model"):
            open_model(name)
    assert "myco_models" not in sys.modules


def test_a_misspelt_prefix_is_corrected_without_running_the_plugin(install):
    install("raise SystemError")
    with pytest.raises(InputError, match="Did you mean 'myco:ID'"):
        open_model("myko:id")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_sdk", "cannot be loaded: ModuleNotFoundError: No module named 'no_such_sdk'"),
        ("", "cannot be loaded: AttributeError"),
        ("def make(identifier): ...", "could not make 'large': TypeError"),
        ("def make(*given): ...", "returned no model: its NoneType lacks name, identity, answer"),
    ],
)
def test_a_broken_plugin_is_named_with_its_fault(install, cli, code, cause):
    install(code)
    ran = cli("align", CLINIC, REGISTRY, "-o", "out.tsv", "--model", "myco:large", code=2)
    assert f"the plugin for 'myco:' (myco_models:make, from myco_models) {cause}" in " ".join(ran.err.split())


def test_two_plugins_with_one_prefix_are_refused(install):
    install(WORKING)
    install(WORKING, package="rival_models")
    with pytest.raises(ModelError, match=r"more than one plugin .*myco_models.*rival_models"):
        open_model("myco:large")


def test_an_object_that_is_half_a_model_is_told_what_it_lacks():
    class Nameless:
        def answer(self, prompts):
            yield from ()

    with pytest.raises(InputError, match="the Nameless object lacks name and identity"):
        open_model(Nameless())
