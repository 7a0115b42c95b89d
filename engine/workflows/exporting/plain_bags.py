"""Bags as plain arrays, into Python and out to ARFF."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ...catalogue import Method
from ...classifier.inputs import check_bags, read_target
from ...core.dataset import Dataset
from ...core.errors import DataError, InputError
from ...core.recording import UNCHECKED
from ...formats.bags.arff_out import write_arff_bags
from ...parameters.arguments import checked, checked_list, checked_path
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ..learning.find_instances import load_dataset, method_for
from ..setup.create import create_project


class LabelledBags(NamedTuple):
    """What `read_bags` returns: the bags' features, their labels, and the names of both."""

    bags: list[np.ndarray]
    y: np.ndarray
    """(bags, labels) of 0, 1 and NaN for unchecked."""
    labels: tuple[str, ...]
    names: tuple[str, ...]


def read_bags(
    source: str | PathLike[str],
    labels: str | PathLike[str] | None = None,
    features: str | None = None,
    **settings: Any,
) -> LabelledBags:
    """Read recordings, images or a file of feature bags as arrays that an estimator can learn from.

    A recording is one bag, however long it is. A file that cannot be read is left out, with a warning.

    Parameters
    ----------
    source : path
        Whatever ``earmark new`` takes: a folder of recordings or images, an IDX file, or a file of bags.
    labels : path, optional
        A table of the labels of each recording. Without it, the labels are those in a file of bags, or the
        names of a folder's subfolders.
    features : str, optional
        How the instances of audio or images are found and measured. ``earmark methods`` lists the names.
    **settings
        The settings of ``features``.

    Returns
    -------
    bags : list of ndarray
        An (instances, features) array for each bag.
    y : ndarray of shape (bags, labels)
        1 where a label is present, 0 where it is absent, and NaN where it is unchecked.
    labels : tuple of str
        The label of each column of ``y``.
    names : tuple of str
        The name of each bag, which for a recording is its path within ``source``.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from earmark.engine import read_bags, write_arff
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "bags.arff")
    ...     write_arff(path, [[[0, 1], [2, 3]], [[4, 5]]], [[1, 0], [1, 1]], labels=["Robin", "Wren"])
    ...     bags, y, labels, names = read_bags(path)
    >>> [bag.shape for bag in bags]
    [(2, 2), (1, 2)]
    >>> labels, y.tolist()
    (('Robin', 'Wren'), [[1.0, 0.0], [1.0, 1.0]])
    """
    table = (
        None if labels is None or (isinstance(labels, str) and not labels) else checked_path(labels, "labels")
    )
    features = None if features is None else checked(features, str, "features", "a name")
    with TemporaryDirectory() as scratch:
        progress = Progress()
        project = create_project(Path(scratch, "bags"), checked_path(source, "source"), table, progress)
        dataset = load_dataset(project, method_for(project, features=features, settings=settings), progress)
    dataset = dataset.in_order(np.argsort([recording.id for recording in dataset.recordings]))
    truth = dataset.truth()
    y = np.where(truth == UNCHECKED, np.nan, truth)
    names = tuple(recording.path for recording in dataset.recordings)
    return LabelledBags([bags.features for bags in dataset.bags], y, dataset.labels, names)


def write_arff(
    path: str | PathLike[str],
    bags: Iterable[Any],
    y: Any,
    labels: Sequence[str] | None = None,
    names: Sequence[str] | None = None,
) -> None:
    """Write labelled bags as relational ARFF, the multi-instance format of Weka.

    Parameters
    ----------
    path : path
        The file to write.
    bags : iterable of array-like
        An (instances, features) array for each bag.
    y : array-like
        The bags' labels, in any form that `CRIClassifier.fit` takes.
    labels : sequence of str, optional
        A different name for each label. By default they are taken from ``y``.
    names : sequence of str, optional
        A different name for each bag. By default they are numbered from 1.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from earmark.engine import read_bags, write_arff
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "bags.arff")
    ...     write_arff(path, [[[0, 1], [2, 3]], [[4, 5]]], [1, 0], names=["dawn", "dusk"])
    ...     read_bags(path).names
    ('dawn', 'dusk')
    """
    arrays = check_bags(bags)
    target = read_target(y, len(arrays))
    if labels is None:
        labels = ["1"] if target.kind == "binary" else [str(label) for label in target.labels]
    labels = list(map(str, checked_list(labels, "labels", "names")))
    names = list(
        map(str, range(1, len(arrays) + 1) if names is None else checked_list(names, "names", "names"))
    )
    for what, given, wanted in (("labels", labels, len(target.labels)), ("names", names, len(arrays))):
        if not len(given) == len(set(given)) == wanted:
            raise DataError(f"{what} should have {wanted} different entries")
    write_arff_bags(checked_path(path, "path"), names, arrays, labels, target.truth)


def export_arff(project: ProjectFolder, method: Method, path: Path, progress: Progress) -> Dataset:
    """Write a project's instances under a method's features as ARFF, and return the dataset written."""
    source = project.source()
    if source.in_one_file and path.exists() and source.place.exists() and path.samefile(source.place):
        raise InputError(path, "is the file that the project reads its bags from; choose another name")
    dataset = load_dataset(project, method, progress)
    names = [recording.path for recording in dataset.recordings]
    features = [bags.features for bags in dataset.bags]
    progress.stage("Writing bags")
    write_arff_bags(path, names, features, dataset.labels, dataset.truth())
    return dataset
