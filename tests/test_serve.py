"""`serve`, as MELT and as careless or hostile clients meet it: a real server on loopback."""

import gzip
import io
import json
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from threading import Event

import pytest
from hosted_support import OPENAI
from samples import CLINIC, REGISTRY, turtle, write

import alignprompt
from alignprompt.mappings import pairs_of
from alignprompt.web.melt import add_match_route
from alignprompt.web.server import Server
from alignprompt.web.uploads import MEGABYTE

DEMO = {"source": CLINIC.read_bytes(), "target": REGISTRY.read_bytes()}
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
MULTIPART = {"Content-Type": "multipart/form-data; boundary=cut-here"}


def send(port, body=None, headers=MULTIPART, method="POST", path="/match"):
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    try:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def post(port, fields, headers=(), filename="upload.rdf"):
    """Send bytes as files and strings as text. The body is chunked, as MELT's is."""
    parts = []
    for field, content in fields.items() if isinstance(fields, dict) else fields:
        named = f'; filename="{filename}"' if isinstance(content, bytes) else ""
        head = f'--cut-here\r\nContent-Disposition: form-data; name="{field}"{named}\r\n\r\n'
        parts.append(head.encode() + (content if named else content.encode()) + b"\r\n")
    return send(port, iter([*parts, b"--cut-here--\r\n"]), MULTIPART | dict(headers))


def pairs(answer):
    status, text = answer
    assert status == 200, text
    return pairs_of(alignprompt.read_mappings(write("answer.rdf", text)))


def alignment(*cells):
    written = (f'<Cell><entity1 r:resource="{left}"/><entity2 r:resource="{right}"/></Cell>' for left, right in cells)
    return f'<Alignment xmlns:r="{RDF}">{"".join(written)}</Alignment>'.encode()


def zipped(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("source.ttl", content)
    return packed.getvalue()


@pytest.fixture(scope="module")
def port():
    with alignprompt.serve(model="none", encoder="none", port=0, max_upload=1, wait=False) as server:
        yield server.port


@pytest.fixture
def organs():
    classes = {"a": "heart", "b": "liver", "c": "secret gland"}
    return {"source": turtle("s.ttl", classes).read_bytes(), "target": turtle("t.ttl", classes).read_bytes()}


def test_the_answer_is_the_file_that_align_writes(port):
    result = alignprompt.align(CLINIC, REGISTRY, "out.rdf", model="none", encoder="none")
    assert len(result) > 10
    assert post(port, DEMO) == (200, Path("out.rdf").read_text(encoding="utf-8"))


def test_gzip_parameters_and_an_empty_alignment_change_nothing(port):
    parameters = json.dumps({"model": "hf:/models/other", "threshold": 1, "output": "stolen.rdf"})
    plain = post(port, DEMO)
    assert post(port, DEMO | {"source": gzip.compress(DEMO["source"]), "parameters": parameters.encode()}) == plain
    assert post(port, DEMO | {"inputAlignment": alignment(), "parameters": parameters}) == plain
    assert post(port, DEMO | {"inputAlignment": b""}) == plain
    assert not Path("stolen.rdf").exists()


def test_an_input_alignment_is_kept_to(port, organs):
    given = ("http://example.org/s#a", "http://example.org/t#b")
    found = pairs(post(port, organs | {"inputAlignment": alignment(given)}))
    assert found == {given, ("http://example.org/s#c", "http://example.org/t#c")}


def test_a_files_name_is_no_path(port, organs):
    own = write("own.ttl", "untouched")
    assert len(pairs(post(port, organs, filename=own.as_posix()))) == 3
    assert own.read_text() == "untouched"


@pytest.mark.parametrize("syntax", ["turtle", "functional", "obo"])
def test_imports_reach_none_of_the_servers_files(port, organs, syntax):
    own = Path("s.ttl").resolve()
    write("catalog-v001.xml", '<catalog><uri name="urn:listed" uri="s.ttl"/></catalog>')
    for iri in (own.as_uri(), own.as_posix(), "s.ttl", f"../{own.parent.name}/s.ttl", "urn:listed"):
        source = {
            "turtle": f'<urn:o> <{OWL}imports> <{iri}> . <urn:x> a <{OWL}Class>; <{LABEL}> "heart" .',
            "functional": f"Ontology(<urn:o> Import(<{own.as_uri()}>) Declaration(Class(<http://example.org/heart>)))",
            "obo": f"format-version: 1.2\nimport: {iri}\n\n[Term]\nid: X:1\nname: heart\n",
        }[syntax]
        found = pairs(post(port, organs | {"source": source.encode()}))
        assert {right for _, right in found} == {"http://example.org/t#a"}


def test_an_external_entity_is_not_read(port, organs):
    own = write("own.txt", "secret gland")
    source = f"""<!DOCTYPE r:RDF [<!ENTITY own SYSTEM "{own.as_uri()}">]>
        <r:RDF xmlns:r="{RDF}" xmlns="{OWL}"><Class r:about="urn:x"><versionInfo>&own;</versionInfo></Class></r:RDF>"""
    status, text = post(port, organs | {"source": source.encode()})
    assert (status, text.partition(": Entity")[0]) == (400, "source: the XML is malformed or cut off")
    assert "secret" not in text


def test_relative_iris_show_no_folder(port, organs):
    source = f'@prefix o: <{OWL}> . <#x> a o:Class; <{LABEL}> "heart" .'.encode()
    [(left, _)] = pairs(post(port, organs | {"source": source}))
    assert left == Path("/source").resolve().as_uri() + "#x"


BAD_REQUESTS = {
    "the request has no target": (400, {"source": DEMO["source"]}),
    "unknown field 'model'": (400, DEMO | {"model": "none"}),
    "source: is given more than once": (400, [*DEMO.items(), ("source", b"again")]),
    "target: is text, not a file": (400, DEMO | {"target": "file:///target.owl"}),
    "source: no classes found; the file is empty": (400, DEMO | {"source": b""}),
    "target: the XML is malformed": (400, DEMO | {"target": b"<?xml version='1.0'?><cut"}),
    "source: not valid Turtle": (400, DEMO | {"source": b"@prefix nonsense"}),
    "source: line 1 is not UTF-8": (400, DEMO | {"source": b"\xff\x00\x81"}),
    "source: the compressed data is damaged": (400, DEMO | {"source": gzip.compress(DEMO["source"])[:50]}),
    "inputAlignment: the XML is malformed": (400, DEMO | {"inputAlignment": b"a\tb"}),
    "inputAlignment: 1 of 1 pairs name entities": (400, DEMO | {"inputAlignment": alignment(("urn:a", "urn:b"))}),
    "source: is an archive": (415, DEMO | {"source": zipped(DEMO["source"])}),
    "target: is an archive": (415, DEMO | {"target": gzip.compress(gzip.compress(DEMO["target"]))}),
    "the files are larger than the limit of 1 MB": (413, DEMO | {"source": gzip.compress(b" " * 50 * MEGABYTE)}),
    "the files are larger": (413, dict.fromkeys(DEMO, b" " * (MEGABYTE // 2 + 1))),
}


@pytest.mark.parametrize("cause", BAD_REQUESTS)
def test_bad_input_is_refused_with_its_cause(port, cause):
    expected, fields = BAD_REQUESTS[cause]
    status, text = post(port, fields)
    assert (status, text[: len(cause)]) == (expected, cause)
    assert str(Path.cwd()) not in text


def test_other_kinds_of_request_are_refused(port):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    status, text = send(port, f"source={CLINIC.as_uri()}&target={REGISTRY.as_uri()}", form)
    assert (status, text.partition(";")[0]) == (415, "this server fetches no URL")
    assert send(port, b"no parts")[0] == 400
    assert send(port, method="GET")[0] == 405
    assert send(port, path="/")[0] == 404
    assert send(port, headers=MULTIPART | {"Content-Length": str(100 * MEGABYTE)})[0] == 413


def test_no_web_page_can_use_it(port, organs):
    for origin in ("https://example.org", "null", f"http://127.0.0.1:{port}"):
        assert post(port, organs, {"Origin": origin})[0] == 403
    for host in ("example.org", f"localhost.example.org:{port}", ""):
        assert post(port, organs, {"Host": host})[0] == 403
    assert post(port, organs, {"Host": f"localhost:{port}"})[0] == 200


def test_a_server_with_pages_takes_requests_from_its_own_alone():
    def add_routes(app):
        app.post("/match")(lambda: "taken")

    with Server(add_routes, "127.0.0.1", 0, max_request_bytes=MEGABYTE, has_pages=True) as server:
        assert send(server.port, headers={"Origin": server.url}) == (200, "taken")
        assert send(server.port, headers={"Origin": "http://127.0.0.1:1"})[0] == 403


def test_a_fault_of_the_servers_own_goes_to_its_log_alone(caplog):
    encoder = write("private/encoder/readme.txt", "").parent
    with alignprompt.serve(model="none", encoder=str(encoder), port=0, wait=False) as server:
        assert post(server.port, DEMO) == (500, "the server failed; its log has the cause\n")
    assert str(encoder) in caplog.text


def test_matches_take_turns():
    arrivals, both_arrived, steps = [], Event(), []

    def note_arrival():
        arrivals.append(None)
        if len(arrivals) == 2:
            both_arrived.set()

    def match(_):
        steps.append("start")
        both_arrived.wait()
        send(server.port, path="/")  # A whole exchange, in which the other match could begin.
        steps.append("end")
        return ""

    def add_routes(app):
        app.before_request(note_arrival)
        add_match_route(app, match, 1)

    server = Server(add_routes, "127.0.0.1", 0, max_request_bytes=MEGABYTE, has_pages=False)
    with server, ThreadPoolExecutor() as pool:
        assert list(pool.map(post, [server.port] * 2, [DEMO] * 2)) == [(200, "")] * 2
    assert steps == ["start", "end", "start", "end"]


def test_the_budget_is_for_all_requests_together(server, monkeypatch):
    options = {"model": OPENAI, "encoder": "none", "concurrency": 1, "max_tokens": 16}
    cost = alignprompt.align(CLINIC, REGISTRY, **options).spending.charged
    statuses = []
    with alignprompt.serve(**options, budget=1.9 * cost, port=0, wait=False) as serving:
        for empty_cache in ("first", "second"):
            monkeypatch.setenv("ALIGNPROMPT_CACHE", str(Path(empty_cache).resolve()))
            statuses.append(post(serving.port, DEMO)[0])
    assert statuses == [200, 503]


def test_what_would_fail_every_request_stops_the_start(cli, port):
    assert "Choose another --host or --port" in cli("serve", "--model", "none", "--port", port, code=2).err
    assert "unknown model" in cli("serve", "--model", "flan", "--port", 0, code=2).err
    assert "OPENAI_API_KEY" in cli("serve", "--model", OPENAI, "--port", 0, code=2).err
    assert "host is empty" in cli("serve", "--host", "", code=2).err


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_the_command_serves_on_loopback_until_interrupted(interruptible, organs):
    command = [sys.executable, "-m", "alignprompt", "serve", "--port", "0", "--model", "none", "--encoder", "none"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            announced, _, rest = process.stderr.readline().rpartition(":")
            assert announced == "Listening on http://127.0.0.1"
            assert len(pairs(post(int(rest.partition("/")[0]), organs))) == 3
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
