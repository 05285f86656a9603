"""All that a project file can hold, as lines of text. Run it to print them."""

from dataclasses import fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import TypeAliasType, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from core.project.file.codec import members_of
from core.project.state import Project
from core.saving import UNSAVED


def schema(root=Project):
    described = {}

    def name(hint):
        kind = get_origin(hint) or hint
        parts = get_args(hint)
        if isinstance(kind, TypeAliasType):
            return name(kind.__value__)
        if kind in (Union, UnionType):
            return " | ".join(map(name, parts))
        if hint is ... or kind is np.ndarray or kind is NoneType or isinstance(kind, TypeVar):
            return "..." if hint is ... else kind.__name__
        describe(kind)
        return kind.__name__ + (f"[{', '.join(map(name, parts))}]" if parts else "")

    def describe(kind):
        if kind in described:
            return
        described[kind] = None
        if issubclass(kind, Enum):
            described[kind] = " ".join(sorted(members_of(kind)))
        elif is_dataclass(kind) or hasattr(kind, "_fields"):
            hints = get_type_hints(kind)
            if is_dataclass(kind):
                hints = {f.name: hints[f.name] for f in fields(kind) if f.metadata != UNSAVED}
            described[kind] = ", ".join(f"{field}: {name(hint)}" for field, hint in hints.items())

    name(root)
    return sorted(f"{kind.__name__}({text})" for kind, text in described.items() if text)


if __name__ == "__main__":
    print("\n".join(schema()))
