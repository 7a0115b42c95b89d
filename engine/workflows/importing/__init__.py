"""Bringing labels, annotations, detections, species and sites into a project.

The window and the command line call only the names that are listed here.
"""

from .accounts import FileAccount, Whose, describe_accounts, named
from .gathering import forget_columns, gather
from .identifying import FileKind, outward_kind
from .inspection import inspect_file, inspect_path
from .options import ImportOptions
from .plan import ImportPlan, apply_import, import_files, plan_import
from .preview import ImportPreview, ShownFiles, preview_import
from .scans import import_scan
from .season_files import register_season

__all__ = [
    "FileAccount",
    "FileKind",
    "ImportOptions",
    "ImportPlan",
    "ImportPreview",
    "ShownFiles",
    "Whose",
    "apply_import",
    "describe_accounts",
    "forget_columns",
    "gather",
    "import_files",
    "import_scan",
    "inspect_file",
    "inspect_path",
    "named",
    "outward_kind",
    "plan_import",
    "preview_import",
    "register_season",
]
