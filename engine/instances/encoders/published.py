"""The encoders that can be chosen by name, and where they are published. Earmark ships none of them."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from .. import birdnet_model
from .fingerprints import EncoderId


@dataclass(frozen=True)
class PublishedEncoder:
    """An encoder that can be chosen by name."""

    name: str
    title: str
    makers: str
    licence: str
    commercial: bool
    """Whether the licence allows commercial use."""
    sample_rate: int
    window_s: float
    id: EncoderId
    """That of the published file."""
    url: str
    download_bytes: int
    suffix: str
    """Of the model's file, which says what runs it."""
    peak: float | None = None
    """What each window's peak is scaled to, if the model expects that."""
    output: str = ""
    variable: str = ""
    """The environment variable that may hold the path of its file."""

    @property
    def terms(self) -> str:
        """Its licence, and what that means."""
        return self.licence if self.commercial else f"{self.licence}, for non-commercial use only"

    @property
    def host(self) -> str:
        """The site that it is downloaded from."""
        return urlsplit(self.url).netloc

    @property
    def zipped(self) -> bool:
        """Whether its download is a zip file that holds the model."""
        return self.url.endswith(".zip")

    @property
    def download_size(self) -> str:
        """The size of its download, in words."""
        return f"{self.download_bytes / 1e6:.0f} MB"


BIRDNET = PublishedEncoder(
    name="birdnet-2.4",
    title="BirdNET 2.4",
    makers="the Cornell Lab of Ornithology and Chemnitz University of Technology",
    licence="CC BY-NC-SA 4.0",
    commercial=False,
    sample_rate=birdnet_model.SAMPLE_RATE,
    window_s=birdnet_model.WINDOW_FRAMES / birdnet_model.SAMPLE_RATE,
    id=EncoderId(
        "55f3e4055b1a13bfa9a2452731d0d34f6a02d6b775a334362665892794165e4c",
        size=51_726_412,
        width=birdnet_model.EMBEDDING_SIZE,
    ),
    url="https://zenodo.org/records/15050749/files/BirdNET_v2.4_tflite.zip",
    download_bytes=76_822_925,
    suffix=".tflite",
    variable=birdnet_model.MODEL_VARIABLE,
)
PERCH = PublishedEncoder(
    name="perch-2",
    title="Perch 2.0",
    makers="Google (converted to ONNX by Justin Chu)",
    licence="Apache-2.0",
    commercial=True,
    sample_rate=32_000,
    window_s=5.0,
    id=EncoderId(
        "4dcf71c18a147198545944bb5149697e89e3ad2e16637fa8f0edf6d13035a017", size=413_350_933, width=1536
    ),
    url="https://huggingface.co/justinchuby/Perch-onnx/resolve/"
    "da88bf8c37c0b3068fc706fe509f633b9fbd28c1/perch_v2_no_dft.onnx",
    download_bytes=413_350_933,
    suffix=".onnx",
    peak=0.25,
    output="embedding",
)
PUBLISHED = {encoder.name: encoder for encoder in (BIRDNET, PERCH)}
"""By name."""


def published_as(sha256: str) -> PublishedEncoder | None:
    """Return the encoder whose published file has this digest, if there is one."""
    return next((encoder for encoder in PUBLISHED.values() if encoder.id.sha256 == sha256), None)
