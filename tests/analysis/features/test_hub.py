import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from huggingface_hub import constants

from analysis.errors import Refusal
from analysis.features.embedding import embed, load_model
from analysis.features.hub import HUB_MODELS, locate, obtain

(NAME,) = HUB_MODELS
WEIGHTS = b"stand-in weights"


class StandIn(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        self.send_response(self.server.status)
        self.send_header("ETag", '"abc"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(WEIGHTS)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), StandIn)
    server.status, server.paths = 200, []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    yield server
    server.shutdown()
    server.server_close()


def test_the_model_is_fetched_once(hub, tmp_path):
    assert not locate(NAME, tmp_path).available
    assert hub.paths == []
    folder = obtain(NAME, tmp_path).folder
    assert (folder / "model.onnx").read_bytes() == WEIGHTS
    assert load_model(folder).window == "hamming"
    assert f"/{NAME}/resolve/main/voxceleb_resnet34_LM.onnx" in hub.paths
    hub.paths.clear()
    assert obtain(NAME, tmp_path).folder == folder
    assert hub.paths == []


def test_a_refusal_is_reported_and_not_asked_for_again_at_once(hub, tmp_path):
    hub.status = 403
    for _ in range(2):
        status = obtain(NAME, tmp_path)
        assert not status.available
        assert "403" in status.note
        assert "FVCLAB_SPEAKER_MODEL" in status.note
    assert len(hub.paths) == 1


def test_a_hub_out_of_reach_leaves_no_model(hub, tmp_path):
    hub.shutdown()
    hub.server_close()
    assert "out of reach" in obtain(NAME, tmp_path).note


@pytest.mark.parametrize("name", ["none", "some/other-model"])
def test_no_other_name_is_fetched(hub, tmp_path, name):
    assert not obtain(name, tmp_path).available
    assert hub.paths == []


def test_a_file_that_is_no_model_is_refused(hub, tmp_path):
    with pytest.raises(Refusal, match="does not run"):
        embed(np.ones(16000), 16000, obtain(NAME, tmp_path).folder)
