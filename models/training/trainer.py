"""One training loop for every model: Adam, early stopping, a trace, and checkpoints that resume exactly."""

import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file

from kgplatform.models.devices import OUT_OF_MEMORY, autocast
from kgplatform.models.training.folders import CHECKPOINT, TRACE, WEIGHTS, write_tensors
from kgplatform.models.training.team import ALONE, Team
from kgplatform.models.training.trainable import Trainable
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError, NotTrainedError
from kgplatform.runtime.progress import Progress

_CHECKPOINT_SECONDS = 120


class Schedule(Protocol):
    """The settings that the trainer reads."""

    @property
    def rate(self) -> float: ...
    @property
    def epochs(self) -> int: ...
    @property
    def patience(self) -> int: ...
    @property
    def seed(self) -> int: ...
    @property
    def bf16(self) -> bool: ...


@dataclass
class _State:
    epoch: int = 0
    step: int = 0
    loss: float = 0.0
    trace: list[dict[str, float]] = field(default_factory=list)

    @property
    def best(self) -> int:
        return max(range(len(self.trace)), key=lambda epoch: self.trace[epoch]["dev"], default=0)


class Trainer:
    """Every random draw is seeded by its epoch and step, so a checkpoint needs no generator's state."""

    def __init__(self, model: Trainable, settings: Schedule, progress: Progress, team: Team = ALONE) -> None:
        self._model, self._settings, self._progress, self._team = model, settings, progress, team
        self._pieces = 1
        self._sparse = sparse = model.sparse_tables()
        groups = model.parameter_groups()
        for group in groups:
            group["params"] = [p for p in group["params"] if p.requires_grad and all(p is not s for s in sparse)]
        self._optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(groups, settings.rate, fused=True)]
        if sparse:
            self._optimizers.append(torch.optim.SparseAdam(sparse, settings.rate))
        self._rates = [(group, group["lr"]) for optimizer in self._optimizers for group in optimizer.param_groups]

    def fit(self, folder: Path, name: str, dev: Callable[[], float]) -> float:
        """Train until `dev` stops rising, going on from the folder's checkpoint. Leaves the best weights loaded."""
        settings, state = self._settings, self._restore(folder)
        patience = max(settings.patience, self._model.least_patience())
        while state.epoch < settings.epochs and state.epoch - state.best <= patience:
            started = saved = time.monotonic()
            batches = self.batches(state.epoch)
            with self._progress.step(
                f"Training {name}, epoch {state.epoch + 1}", len(batches) - state.step, "batches"
            ) as advance:
                while state.step < len(batches):
                    state.loss += self.step(batches, state.epoch, state.step) / len(batches)
                    state.step += 1
                    if self._team.leads and time.monotonic() - saved > _CHECKPOINT_SECONDS:
                        self._save(folder, state)
                        saved = time.monotonic()
                    advance(1)
            if not math.isfinite(state.loss):
                raise NotTrainedError(f"Training {name} diverged. Lower the setting `rate`.")
            score = self._team.by_leader(dev)
            row = {"epoch": state.epoch + 1, "loss": state.loss, "dev": score, "seconds": time.monotonic() - started}
            state = _State(state.epoch + 1, trace=[*state.trace, row])
            self._team.by_leader(partial(self._end_epoch, folder, state))
        self._model.load_state_dict(load_file(folder / WEIGHTS))
        return state.trace[state.best]["dev"]

    def batches(self, epoch: int) -> list[Any]:
        return self._model.batches(np.random.default_rng([self._settings.seed, epoch]))

    def step(self, batches: list[Any], epoch: int, step: int) -> float:
        random = np.random.default_rng([self._settings.seed, epoch, step + 1])
        torch.manual_seed(int(random.integers(1 << 62)) + self._team.rank)
        if not self._model.training:
            self._model.train()
        for group, rate in self._rates:
            group["lr"] = rate * self._model.rate_factor((epoch + step / len(batches)) / self._settings.epochs)
        share, weight = self._team.share(batches[step])
        loss = self._gradients(share, weight, len(batches[step]), random)
        self._team.add_gradients(self._model.parameters(), self._sparse)
        for optimizer in self._optimizers:
            optimizer.step()
            optimizer.zero_grad()
        return self._team.total(loss.item())

    def _gradients(self, share: Array, weight: float, whole: int, random: np.random.Generator) -> torch.Tensor:
        """Returns the loss. Once the GPU has run out of memory, batches go in pieces, whose gradients add up."""
        while True:
            with suppress(torch.OutOfMemoryError):
                losses = []
                for piece in np.array_split(share, min(self._pieces, max(len(share) // 2, 1))):
                    with autocast(self._settings.bf16):
                        loss = self._model.loss(piece, random) * (weight * self._model.part(len(piece) / whole))
                    loss.backward()
                    losses.append(loss.detach())
                return torch.stack(losses).sum()
            if self._pieces >= len(share) // 2:  # batch normalisation needs two examples
                raise InputError(OUT_OF_MEMORY)
            self._model.zero_grad()
            self._pieces *= 2

    def _end_epoch(self, folder: Path, state: _State) -> None:
        if state.best == state.epoch - 1:
            write_tensors(folder / WEIGHTS, self._model.state_dict())
        self._save(folder, state)
        (folder / TRACE).write_text("".join(f"{json.dumps(row)}\n" for row in state.trace))

    def _save(self, folder: Path, state: _State) -> None:
        tensors = {f"model/{name}": value for name, value in self._model.state_dict().items()}
        for i, optimizer in enumerate(self._optimizers):
            for parameter, values in optimizer.state_dict()["state"].items():
                tensors.update({f"{i}/{parameter}/{name}": torch.as_tensor(value) for name, value in values.items()})
        write_tensors(folder / CHECKPOINT, tensors, {"state": json.dumps(asdict(state))})

    def _restore(self, folder: Path) -> _State:
        if not (folder / CHECKPOINT).exists():
            return _State()
        weights, moments = {}, [optimizer.state_dict() for optimizer in self._optimizers]
        for key, value in load_file(folder / CHECKPOINT).items():
            owner, _, name = key.partition("/")
            if owner == "model":
                weights[name] = value
            else:
                parameter, name = name.split("/")
                counter = name == "step" and not value.is_floating_point()  # SparseAdam counts in a plain integer
                moments[int(owner)]["state"].setdefault(int(parameter), {})[name] = int(value) if counter else value
        self._model.load_state_dict(weights)
        rates = [rate for _, rate in self._rates]
        for optimizer, saved in zip(self._optimizers, moments, strict=True):
            optimizer.load_state_dict(saved)
        self._rates = list(zip((g for o in self._optimizers for g in o.param_groups), rates, strict=True))
        with safe_open(folder / CHECKPOINT, "pt") as file:
            return _State(**json.loads(file.metadata()["state"]))
