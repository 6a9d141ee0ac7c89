"""Fitted classifiers as JSON: data only, never a pickle. See docs/files.md."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from bayeslab.classifiers.base import Classifier
from bayeslab.classifiers.catalogue import CLASSIFIERS
from bayeslab.classifiers.committee import Committee
from bayeslab.classifiers.gmbnc import GMBNC
from bayeslab.data.binning import Binning
from bayeslab.data.values import BLANK
from bayeslab.errors import BayesLabError, naming_the_file
from bayeslab.formats import documents, native
from bayeslab.formats.networks import network_text, parse_network
from bayeslab.model.network import Network
from bayeslab.tables.files import File, Source, write_file
from bayeslab.tables.options import ReadOptions

FORMAT = "bayeslab-model"
VERSION = 1


def save_model(
    model: Classifier, path: str | os.PathLike[str], *, reading: Mapping[str, Any] | None = None
) -> None:
    """Write a fitted classifier, whole or not at all. A name that ends in .gz is compressed.

    ``reading`` has the options that its table was read with. The missing marks and merges among them
    are kept, for ``bayeslab predict`` to apply to new rows.
    """
    write_file(path, to_json(model, None if reading is None else ReadOptions.of(reading)))


def load_model(source: Source) -> Classifier:
    """Read a saved classifier. A network that has targets is read as a fitted ``GMBNC``."""
    file = File.of(source)
    text = network_text(file, "Give a file from save_model.")
    with naming_the_file(file.name):
        document = documents.loads(text) if native.looks_like(text) else None
        if documents.format_of(document) == FORMAT:
            return _from_document(document)
        return as_classifier(parse_network(text))


def as_classifier(network: Network) -> Classifier:
    if not network.targets:
        raise BayesLabError("The network has no targets to predict. Learn one with --target.")
    classes = [np.array(network.states[name], dtype=object) for name in network.targets]
    columns = [name for name in network.nodes if name not in network.targets]
    committees = _checked([Committee((network,))], classes)
    return GMBNC()._adopt(committees, classes, columns, has_names=True, is_flat=len(classes) == 1)


def to_json(model: Classifier, reading: ReadOptions | None = None) -> str:
    kind = next((name for name, own in CLASSIFIERS.items() if isinstance(model, own)), None)
    if kind is None:
        raise BayesLabError(
            f"A {type(model).__name__} is not one of bayeslab's classifiers. For a network, use "
            "write_network."
        )
    committees = [
        {"averages": own.averages, "networks": [native.to_document(n) for n in own.networks]}
        for own in model._fitted()
    ]
    return documents.dumps(
        {
            "format": FORMAT,
            "version": VERSION,
            "kind": kind,
            "options": _plain(model.get_params()),
            "columns": model._columns,
            "has_names": hasattr(model, "feature_names_in_"),
            "is_flat": model._is_flat,
            "classes": [{"type": own.dtype.str, "labels": _plain(own)} for own in model._classes],
            "cleaning": reading.cleaning if reading else dict(model.cleaning_),
            "committees": committees,
        }
    )


def _from_document(document: Any) -> Classifier:
    with documents.opened(document, FORMAT, VERSION):
        options = dict(document["options"])
        if isinstance(options["bins"], dict) and isinstance(options["bins"].get("binning"), dict):
            options["bins"] = Binning(**options["bins"]["binning"])
        classes = [np.array(own["labels"], _label_type(own["type"])) for own in document["classes"]]
        committees = [
            Committee(tuple(map(native.from_document, own["networks"])), own["averages"])
            for own in document["committees"]
        ]
        model = CLASSIFIERS[document["kind"]](**options)
        model.cleaning_ = ReadOptions.of(document["cleaning"]).cleaning
        return model._adopt(
            _checked(committees, classes),
            classes,
            list(documents.texts(document["columns"])),
            bool(document["has_names"]),
            bool(document["is_flat"]),
        )


def _label_type(name: str) -> np.dtype[Any]:
    return np.dtype(name if name[1] in "biufM" else object)


def _checked(committees: list[Committee], classes: list[np.ndarray]) -> list[Committee]:
    """The compiled code trusts these sizes."""
    shapes = [(own.networks[0].nodes[t].variable.size,) for own in committees for t in own.targets]
    if not classes or shapes != [own.shape for own in classes]:
        raise BayesLabError("The classes do not fit the networks. Save the model again.")
    for committee in committees:
        first = [committee.networks[0].states[name] for name in committee.targets]
        for network in committee.networks:
            own = [network.states[name] for name in network.targets]
            if (network.targets, own) != (committee.targets, first) or not own:
                raise BayesLabError("The networks differ in their targets. Save the model again.")
            if max(map(len, network.states.values())) >= BLANK:
                raise BayesLabError(f"A variable has {BLANK} states or more. Merge some of them.")
    return committees


def _plain(value: Any) -> Any:
    """A value in JSON's own types."""
    if isinstance(value, Binning):
        return {"binning": _plain(asdict(value))}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | np.ndarray):
        return [_plain(item) for item in value]
    if isinstance(value, np.number | np.bool_):
        return value.item()
    return value if isinstance(value, str | int | float | None) else str(value)
