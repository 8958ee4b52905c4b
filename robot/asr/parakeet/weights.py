"""The published weights as the adapter changes them, read one layer at a time."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from robot.store.graph import Floats


class Linear(NamedTuple):
    matrix: Floats
    bias: Floats
    peaks: Floats | None  # how large each channel of its input gets


class Weights:
    """An adapter holds, by the name of a linear layer: `.rows` and `.columns`, those that it keeps; `.down`
    and `.up`, a low-rank update of what is kept; `.shift`, a new bias; `.peaks`; and `.brief.down` and
    `.brief.up`, a second update for brief utterances only. It may be empty.
    """

    def __init__(self, path: Path, adapter: Mapping[str, NDArray[Any]]) -> None:
        self._path, self.adapter = path, adapter

    def published(self, name: str, default: Floats | None = None) -> Floats:
        # Opened anew each time: pages of a mapping that stayed open would add up to the whole file.
        with safe_open(self._path, "numpy") as file:
            absent = default is not None and name not in file.keys()  # noqa: SIM118
            return np.asarray(default if absent else file.get_tensor(name), np.float32)

    def kept(self, name: str) -> NDArray[np.intp] | slice:
        return self.adapter.get(name, slice(None))

    def _adapted(self, name: str) -> Floats | None:
        return self.adapter[name].astype(np.float32) if name in self.adapter else None

    def update(self, name: str) -> tuple[Floats, Floats] | None:
        down, up = self._adapted(f"{name}.down"), self._adapted(f"{name}.up")
        return None if down is None or up is None else (down, up)

    def linear(self, name: str) -> Linear:
        matrix = self.published(f"{name}.weight")
        rows, columns = self.kept(f"{name}.rows"), self.kept(f"{name}.columns")
        bias = self._adapted(f"{name}.shift")
        if bias is None:
            bias = self.published(f"{name}.bias", np.zeros(len(matrix), np.float32))[rows]
        matrix = matrix.reshape(len(matrix), -1)[rows][:, columns]
        if update := self.update(name):
            matrix = matrix + update[1] @ update[0]
        return Linear(matrix, bias, self._adapted(f"{name}.peaks"))
