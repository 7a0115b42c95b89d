"""Descriptions of the Python names and the commands on offer, and what one lacks of an earlier one."""

import dataclasses
import inspect
import re
from collections.abc import Sequence

import click
from sklearn.base import BaseEstimator, ClassifierMixin

from earmark import engine
from earmark.cli.main import earmark
from support.commands import run

PUBLIC_BASES = (Exception, Sequence, BaseEstimator, ClassifierMixin)
SPECIAL_METHODS = ("__getitem__", "__iter__", "__len__")
REQUIRED = "(required)"


def python_names():
    """By name, such as ``Rule`` or ``Rule.text``."""
    names = {}
    for name in engine.__all__:
        thing = getattr(engine, name)
        if not inspect.isclass(thing):
            names[name] = {"kind": "function", "arguments": _arguments(thing)}
            continue
        bases = [base.__name__ for base in PUBLIC_BASES if issubclass(thing, base)]
        names[name] = {"kind": "class", "bases": bases}
        if not issubclass(thing, Exception):
            names[name]["arguments"] = _arguments(thing)
        for member, value in _members(thing):
            is_method = inspect.isroutine(value)
            names[f"{name}.{member}"] = (
                {"kind": "method", "arguments": _arguments(value)} if is_method else {"kind": "attribute"}
            )
    return names


def plumbing():
    """The methods that a program cannot call, since an argument is of a type that is not exported."""

    def takes_internal_type(method):
        annotations = " ".join(map(str, inspect.signature(method).parameters.values()))
        return not set(re.findall(r"earmark\.[\w.]*\.(\w+)", annotations)) <= set(engine.__all__)

    return [
        f"{name}.{member}"
        for name in engine.__all__
        if inspect.isclass(thing := getattr(engine, name))
        for member, value in _members(thing)
        if inspect.isroutine(value) and takes_internal_type(value)
    ]


def _members(class_):
    """Fields, properties and methods, without those that only another library defines."""
    fields = [field.name for field in dataclasses.fields(class_)] if dataclasses.is_dataclass(class_) else []
    yield from ((name, None) for name in fields if not name.startswith("_"))
    own = {name for base in class_.__mro__ if base.__module__.startswith("earmark") for name in vars(base)}
    for name in sorted(own - set(fields)):
        made_by_scikit_learn = re.fullmatch(r"set_\w+_request", name)
        if made_by_scikit_learn or (name.startswith("_") and name not in SPECIAL_METHODS):
            continue
        if hasattr(inspect.getattr_static(class_, name), "__get__"):
            value = getattr(class_, name)
            yield name, value if callable(value) else None


def _arguments(function):
    def default(parameter):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            return "(any number)"
        return REQUIRED if parameter.default is parameter.empty else repr(parameter.default)

    return [
        {"name": parameter.name, "kind": parameter.kind.name.lower(), "default": default(parameter)}
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]


def broken_python_names(released, today):
    for name, old in released.items():
        if name not in today:
            yield f"{name} is gone"
            continue
        new = today[name]
        if new["kind"] != old["kind"]:
            yield f"{name} has changed from {old['kind']} to {new['kind']}"
            continue
        yield from (
            f"{name} is no longer a {base}" for base in old.get("bases", ()) if base not in new["bases"]
        )
        yield from _broken_arguments(name, old.get("arguments", []), new.get("arguments", []))


def _broken_arguments(name, released, today):
    names = [argument["name"] for argument in today]
    for place, old in enumerate(released):
        about = f"{name}: the argument {old['name']}"
        if old["name"] not in names:
            yield f"{about} is gone"
            continue
        new = today[names.index(old["name"])]
        widened = old["kind"].endswith("_only") and new["kind"] == "positional_or_keyword"
        if new["kind"] != old["kind"] and not widened:
            yield f"{about} was {old['kind']}, and is {new['kind']}"
        elif old["kind"].startswith("positional") and names.index(old["name"]) != place:
            yield f"{about} has moved from place {place + 1} to {names.index(old['name']) + 1}"
        if old["default"] not in (REQUIRED, new["default"]):
            yield f"{about} had the default {old['default']}, and has {new['default']}"
    known = {argument["name"] for argument in released}
    for new in today:
        if new["name"] not in known and new["default"] == REQUIRED:
            yield f"{name}: the new argument {new['name']} is required"


def commands():
    """For each, its flags by every spelling, and its arguments by place, since callers never name those."""
    context = click.Context(earmark, **earmark.context_settings)
    found = {"earmark": _parameters(earmark, context)}
    for name in earmark.list_commands(context):
        found[f"earmark {name}"] = _parameters(earmark.get_command(context, name), context)
    return found


def _parameters(command, context):
    parameters, place = {}, 0
    for parameter in command.get_params(context):
        info = parameter.to_info_dict()
        default = info["default"]
        facts = {
            "takes": "nothing" if info.get("is_flag") else info["type"]["param_type"],
            "required": info["required"],
            "repeats": info["multiple"] or info["nargs"] == -1,
            "default": default if isinstance(default, str | int | float) and default is not False else None,
            **{key: info["type"][key] for key in ("choices", "min", "max") if key in info["type"]},
        }
        if isinstance(parameter, click.Argument):
            place += 1
            parameters[f"argument {place}"] = {"name": parameter.name, **facts}
        else:
            parameters |= dict.fromkeys(sorted([*parameter.opts, *parameter.secondary_opts]), facts)
    return parameters


def broken_commands(released, today):
    for command, parameters in released.items():
        if command not in today:
            yield f"{command} is gone"
            continue
        for name, old in parameters.items():
            new = today[command].get(name)
            faults = ["is gone"] if new is None else _broken_parameter(old, new)
            yield from (f"{command}: {name} {fault}" for fault in faults)
        places = {old["name"]: name for name, old in parameters.items() if "name" in old}
        for name, new in today[command].items():
            if places.get(new.get("name"), name) != name:
                yield f"{command}: {new['name'].upper()} has moved from {places[new['name']]} to {name}"
            if new["required"] and name not in parameters:
                yield f"{command}: {name} is new, and required"


def _broken_parameter(old, new):
    for key in ("takes", "default"):
        if new.get(key) != old.get(key):
            yield f"has changed its {key!r} from {old.get(key)!r} to {new.get(key)!r}"
    if new["required"] and not old["required"]:
        yield "has become required"
    if old["repeats"] and not new["repeats"]:
        yield "can no longer be repeated"
    if "choices" in new:
        yield from (f"no longer takes {c}" for c in old.get("choices", ()) if c not in new["choices"])
    for key, narrower in (("min", max), ("max", min)):
        before, now = old.get(key), new.get(key)
        if now is not None and (before is None or narrower(before, now) != before):
            yield f"has narrowed its {key} from {before} to {now}"


def accepted_names():
    """The words that flags accept beyond click's own choices, a line each. Run it in an unpacked survey."""
    names = []
    for line in run("methods").stdout.splitlines():
        if heading := re.match(r"--\w+ [\w-]+", line):
            method = heading[0]
            names += [method, *[f"{method} is a default"] * line.endswith("(default)")]
        elif setting := re.match(r"\s+(?:--set )?(\w+)=(\S*)\s+[^.:]*(?:: ([\w, -]+)\.)?", line):
            key, default, choices = setting.groups("")
            names.append(f"{method}: {key}, by default {default or 'empty'}")
            names += [f"{method}: {key} takes {choice}" for choice in choices.split(", ") if choice]
    names += [f"reproduce {line.split()[0]}" for line in run("reproduce").stdout.splitlines()]
    for what, wrong_call in {
        "chart": ("chart", "bags.earmark", "unknown"),
        "--column": ("inspect", "tables/labels.csv", "--column", "unknown=1"),
        "--toy": ("demo", "--toy", "unknown"),
    }.items():
        names += [f"{what} {name}" for name in _offered(run(*wrong_call, status=2).output)]
    for toy in [name.split()[1] for name in names if name.startswith("--toy")]:
        try:
            engine.make_toy(toy, unknown=1)
        except engine.EarmarkError as error:
            names += [f"make_toy {toy}: {setting}" for setting in _offered(str(error))]
    return names


def _offered(refusal):
    """The list at the end of a message such as "there is no view called 'x'; choose from: k, map"."""
    return re.findall(r"[\w-]+", refusal.rpartition(": ")[2])
