"""A small ONNX encoder, and a server on this computer that publishes it."""

import hashlib
import io
import threading
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from earmark.engine.instances.encoders.fingerprints import EncoderId
from earmark.engine.instances.encoders.published import PUBLISHED

RATE, FRAMES, BANDS = 16_000, 16_000, 32
_TAPS = 64


def band_of(hz):
    """Return the number of the small encoder's embedding that a tone raises most."""
    return round(hz / RATE * _TAPS)


def write_encoder(
    path, shape=("batch", FRAMES), outputs=(("embedding", "mean"),), *, stated_rate=RATE, gain=1.0
):
    """Write a model that gives the power in each of `BANDS` bands, and return its path.

    Each output is a name and one of: the ``mean`` over time, its ``negative``, the powers ``by_time`` with
    the bands first or ``spatial`` with them last, or three ``scores``.
    """
    onnx = pytest.importorskip("onnx")
    pytest.importorskip("onnxruntime")
    node, real = onnx.helper.make_node, onnx.TensorProto.FLOAT
    phases = 2 * np.pi * np.outer(np.arange(BANDS), np.arange(_TAPS)) / _TAPS
    constants = {
        "filters": (gain * np.cos(phases) * np.hanning(_TAPS))[:, None].astype(np.float32),
        "mono": np.array([1 if len(shape) == 1 else 0, 1, -1]),
        "weights": np.ones((BANDS, 3), np.float32),
    }
    nodes = [
        node("Reshape", ["audio", "mono"], ["channel"]),
        node("Conv", ["channel", "filters"], ["bands"], strides=[37]),
        node("Mul", ["bands", "bands"], ["by_time"]),
        node("Transpose", ["by_time"], ["spatial"], perm=[0, 2, 1]),
        node("ReduceMean", ["by_time"], ["mean"], axes=[2], keepdims=0),
        node("Neg", ["mean"], ["negative"]),
        node("MatMul", ["mean", "weights"], ["scores"]),
        *(node("Identity", [kind], [name]) for name, kind in outputs),
    ]
    graph = onnx.helper.make_graph(
        nodes,
        "bands",
        [onnx.helper.make_tensor_value_info("audio", real, shape)],
        [onnx.helper.make_tensor_value_info(name, real, None) for name, _ in outputs],
        [onnx.numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 13)], ir_version=8)
    if stated_rate:
        onnx.helper.set_model_props(model, {"sample_rate": str(stated_rate)})
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, path)
    return path


class Publisher(ThreadingHTTPServer):
    """Serves ``content`` at any path. With ``fault`` set, it misbehaves in that way."""

    def __init__(self, content):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.content, self.fault, self.requests = content, "", 0
        self.stalled, self.released = threading.Event(), threading.Event()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, content = self.server, self.server.content
        server.requests += 1
        if server.fault == "gone":
            return self.send_error(404)
        half = len(content) // 2
        self.send_response(200)
        if server.fault not in ("cut short unannounced", "endless", "a login page"):
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        sent = {
            "": content,
            "corrupt": content[:half] + bytes([content[half] ^ 1]) + content[half + 1 :],
            "endless": content * 3,
            "a login page": b"<html>Please sign in</html>",
        }
        self.wfile.write(sent.get(server.fault, content[:half]))
        if server.fault == "stall":
            server.stalled.set()
            server.released.wait(60)
        return None

    def log_message(self, *_):
        pass


@contextmanager
def publishing(model, monkeypatch, *, zipped=False):
    """Make the small encoder stand for ``perch-2``, to be downloaded from a `Publisher`, which is yielded."""
    pytest.importorskip("pooch")
    content = download = model.read_bytes()
    if zipped:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("labels/en.txt", "Wren")
            archive.writestr("audio-model.onnx", content)
        download = packed.getvalue()
    with Publisher(download) as server:
        stand_in = replace(
            PUBLISHED["perch-2"],
            sample_rate=RATE,
            window_s=FRAMES / RATE,
            id=EncoderId(hashlib.sha256(content).hexdigest(), len(content), BANDS),
            url=f"http://127.0.0.1:{server.server_port}/model.{'zip' if zipped else 'onnx'}",
            download_bytes=len(download),
        )
        monkeypatch.setitem(PUBLISHED, "perch-2", stand_in)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()


def files_in(folder):
    """Return the names of all that a folder holds, which need not exist."""
    return sorted(path.name for path in folder.rglob("*"))
