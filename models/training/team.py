"""Training on several processes, as `torchrun` starts them. Each takes its share of every batch."""

import atexit
import os
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import distributed, nn

from kgplatform.models.devices import device
from kgplatform.runtime.arrays import Array
from kgplatform.runtime.errors import InputError

_PATIENCE = timedelta(hours=6)  # the first process scores the dev pairs alone


class Team(NamedTuple):
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def share(self, batch: Array) -> tuple[Array, float]:
        """This process's examples, and their weight: a batch too small to split goes whole to every process."""
        if self.size == 1 or len(batch) < 2 * self.size:
            return batch, 1 / self.size
        return np.array_split(batch, self.size)[self.rank], 1.0

    def add_gradients(self, parameters: Iterable[nn.Parameter], sparse: Iterable[torch.Tensor]) -> None:
        """Sum over the processes. What none of them used keeps no gradient, so that the optimizer leaves it alone."""
        if self.size == 1:
            return
        every = list(parameters)
        used = torch.tensor([parameter.grad is not None for parameter in every], dtype=torch.int32, device=device())
        distributed.all_reduce(used)
        every = [parameter for parameter, count in zip(every, used.tolist(), strict=True) if count]
        flat = torch.cat([(torch.zeros_like(p) if p.grad is None else p.grad.to_dense()).flatten() for p in every])
        distributed.all_reduce(flat)
        for parameter, gradient in zip(every, flat.split([parameter.numel() for parameter in every]), strict=True):
            parameter.grad = gradient.view_as(parameter)
        for table in sparse:
            table.grad = None if table.grad is None else table.grad.to_sparse(1)

    def total(self, value: float) -> float:
        if self.size == 1:
            return value
        values = torch.tensor(value, dtype=torch.float64, device=device())
        distributed.all_reduce(values)
        return values.item()

    def by_leader(self, work: Callable[[], float | None]) -> float:
        """Only the first process does the work. The others wait for it, and get its result."""
        return self.total((work() or 0.0) if self.leads else 0.0)


ALONE = Team()


@cache
def launched() -> Team:
    """The team that `torchrun` has put this process in, if any."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return ALONE
    if device().index is not None:
        raise InputError("Under torchrun each process takes a GPU of its own. Pass --device cuda, with no number.")
    if device().type == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if device().type == "cuda" else "gloo", timeout=_PATIENCE)
    atexit.register(distributed.destroy_process_group)
    return Team(distributed.get_rank(), distributed.get_world_size())
