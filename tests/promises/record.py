"""The program that records what a release offers and gives: ``python -m promises.record VERSION``.

The command lines are saved with their outputs and the tests run those, so changing the lists below
touches no earlier release.
"""

import json
import os
import re
import sys
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from . import interface
from .outputs import layout_of, outputs_of
from .releases import SAVED, unpack_survey

LAYOUTS = {
    "inspect": [
        f"inspect {file} --json"
        for file in (
            *("audio/north/REC1_20240501_040000.flac", "images/00.png", "bags/trivial.arff", "scan"),
            *(f"tables/{name}.csv" for name in ("labels", "events", "detections", "species", "sites")),
            "models/shape.earmark-model",
        )
    ],
    "project": [
        *(f"{command} birds.earmark --json" for command in ("rules", "history", "intake")),
        *(f"activity birds.earmark --by {by} --out by-{by}.csv" for by in ("day", "hour")),
        *(f"report birds.earmark --out report.{kind}" for kind in ("csv", "xlsx")),
    ],
    "export": [
        *(
            f"export birds.earmark --format {kind} --what {what} --label LOW --out {what}-{out}"
            for what in ("annotations", "detections")
            for kind, out in (
                *(("raven", "raven"), ("raven-multi", "raven.txt"), ("audacity", "audacity")),
                *(("csv", "table.csv"), ("clips", "clips")),
            )
        ),
        "export birds.earmark --format fragments --label LOW --out fragments",
        "export bags.earmark --format arff --out bags.arff",
        "export bags.earmark --format model --out bags.earmark-model",
    ],
    "evaluate": [
        "evaluate birds.earmark --features shape --folds tables/folds.csv --test-fold 0"
        " --events tables/events.csv --json",
        "evaluate bags.earmark --folds 2 --baseline citation-knn --json",
    ],
    "scan": [
        "scan models/shape.earmark-model season/Pond --out audio-scan --jobs 1",
        "scan models/grid.earmark-model images/03.png --out image-scan --jobs 1",
        "scan bags.earmark bags/trivial.arff --out bag-scan",
    ],
    "chart": [
        "chart bags.earmark k --values 2 --folds 2 --out k.csv",
        "chart bags.earmark sigma --values 1 --folds 2 --out sigma.csv",
        "chart bags.earmark lambda --values 0.01 --folds 2 --out lambda.csv",
        "chart bags.earmark methods --baseline citation-knn --folds 2 --out methods.csv",
        *(f"chart birds.earmark {view} --out {view}.csv" for view in ("overlap", "matrix", "map")),
        *(f"chart bags.earmark {view} --out bags-{view}.csv" for view in ("map", "removed")),
    ],
    "reproduce": ["reproduce trivial --quick --json --out reproduced"],
}
"""Only the keys and columns of these are kept."""

_RULES = "rules birds.earmark --json"
_MARKS = "export birds.earmark --format csv --what annotations --out annotations.csv"
_DETECTIONS = "export birds.earmark --format csv --what detections --out detections.csv"
_ACTIVITY = "activity birds.earmark --out activity.csv"
_AUDIO_MODELS = ("default", "shape", "shape-kmeans-prism", "shape-miles", "shape-class-kmeans")
_AUDIO_MODELS += ("shape-hdbscan", "shape-dd")
_UNDO, _REDO = "undo birds.earmark", "redo birds.earmark"
RESULTS = {
    "the project opens whole": [
        *(f"{command} birds.earmark" for command in ("settings", "models")),
        *(f"{command} birds.earmark --json" for command in ("rules", "history", "intake")),
        *(_MARKS, _DETECTIONS, _ACTIVITY),
        "export birds.earmark --format audacity --out audacity",
        "export birds.earmark --format raven-multi --out raven.txt",
        "report birds.earmark --out report.xlsx",
    ],
    "the project's rules find the same sounds": [
        "export birds.earmark --format csv --what rules --out found.csv"
    ],
    "the undone edit can be redone": [_REDO, _MARKS],
    "the history can be undone and redone": [
        *[_UNDO] * 4,  # To before the threshold was moved.
        *(_RULES, _MARKS),
        *[_UNDO] * 11,  # To the first model.
        *(_RULES, "models birds.earmark"),
        *[_UNDO] * 11,  # To the start.
        *[_REDO] * 27,
        *(_RULES, _MARKS, _DETECTIONS),
    ],
    "the earlier model can be restored": ["models birds.earmark --restore 1", _RULES],
    "learning again gives the same rules": ["learn birds.earmark", _RULES],
    "learning afresh gives the same rules": [
        "new fresh.earmark audio --labels tables/labels.csv",
        "learn fresh.earmark",
        "rules fresh.earmark --json",
    ],
    "the model file and the scan folder can be imported": [
        "new fresh.earmark audio --time-zone UTC+2",
        "import fresh.earmark models/default.earmark-model",
        "rules fresh.earmark --json",
        "import fresh.earmark scan",
        "relink fresh.earmark season",
        "export fresh.earmark --format csv --what detections --out detections.csv",
        "activity fresh.earmark --out activity.csv",
    ],
    **{
        f"the {name} model gives the same results": [
            f"rules models/{name}.earmark-model --json",
            f"scan models/{name}.earmark-model {source} --out results --jobs 1",
        ]
        for name, source in {
            **dict.fromkeys(_AUDIO_MODELS, "season"),
            **dict.fromkeys(("grid", "patches"), "images/03.png"),
        }.items()
    },
    **{
        f"the project of {name} opens whole and gives the same results": [
            *(f"{command} {name}.earmark --json" for command in ("rules", "history")),
            f"models {name}.earmark",
            *["export bags.earmark --format arff --out bags.arff"] * (name == "bags"),
            f"chart {name}.earmark matrix --out matrix.csv",
            f"scan {name}.earmark {source} --out results --jobs 1",
        ]
        for name, source in (("images", "images/03.png"), ("bags", "bags/trivial.arff"))
    },
}
"""All that these print and write is kept, but for what `_lasting` drops."""


def _lasting(outputs):
    """Without what depends on the day, the version or a last digit, and without the report's prose."""
    for name, content in outputs.items():
        if name.endswith("scan.json"):
            yield name, {key: content[key] for key in ("format", "source", "medium", "labels", "channel")}
        elif ".xlsx" not in name or name.endswith(("Overall", "Species", "Verdicts", "Edits", "Recordings")):
            yield name, content


@contextmanager
def _in_survey(release):
    with TemporaryDirectory() as scratch, chdir(unpack_survey(release, Path(scratch))):
        yield


def _transcripts(release, scripts, keep):
    transcripts = {}
    for name, lines in scripts.items():
        with _in_survey(release):
            transcripts[name] = [{"command": line, "outputs": dict(keep(outputs_of(line)))} for line in lines]
    return transcripts


def _save(path, content):
    """The innermost lists and objects take one line each, so that a table reads as one."""
    text = json.dumps(content, indent=1, ensure_ascii=False)
    flat = r"[\[{]\n(?:.*[^\[{\n]\n)+? *[\]}]"
    text = re.sub(flat, lambda match: json.dumps(json.loads(match[0]), ensure_ascii=False), text)
    path.write_text(text + "\n", "utf-8", newline="\n")


def record(release):
    if any((SAVED / release).glob("*.json")):
        sys.exit(f"{release} has been recorded already, and is never recorded again.")
    os.environ["EARMARK_USER"] = "tester"
    plumbing = interface.plumbing()
    with _in_survey(release):
        offered = {
            "python": {name: its for name, its in interface.python_names().items() if name not in plumbing},
            "left out as plumbing": plumbing,
            "commands": interface.commands(),
            "accepted names": interface.accepted_names(),
        }
    for name, content in {
        "interface": offered,
        "layouts": _transcripts(release, LAYOUTS, layout_of),
        "results": _transcripts(release, RESULTS, _lasting),
    }.items():
        _save(SAVED / release / f"{name}.json", content)


if __name__ == "__main__":
    record(*sys.argv[1:])
