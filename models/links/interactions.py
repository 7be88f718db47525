"""ConvE (Dettmers et al. 2018) and TuckER (Balazevic et al. 2019): from a head and a relation to one vector."""

from collections.abc import Iterator, Sequence

import torch
from torch import nn
from torch.nn import functional

from kgplatform.models.devices import autocast, device
from kgplatform.runtime.errors import InputError


class ConvE(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        if width % 10 or width < 30:
            raise InputError("ConvE folds its vectors into 10 rows, so its width is a multiple of 10, from 30.")
        self.image = nn.Sequential(
            nn.BatchNorm2d(1), nn.Dropout(0.2), nn.Conv2d(1, 32, 3), nn.BatchNorm2d(32), nn.ReLU(), nn.Dropout2d(0.2)
        )
        self.output = nn.Sequential(
            nn.Linear(32 * 18 * (width // 10 - 2), width), nn.Dropout(0.3), nn.BatchNorm1d(width), nn.ReLU()
        )

    def forward(self, entities: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
        state: torch.Tensor = self.output(self._maps(torch.cat([entities, relations], 1).view(len(entities), 20, -1)))
        return state  # [queries, width]

    def _maps(self, images: torch.Tensor) -> torch.Tensor:
        """`image` as one product over the 3x3 patches, whose covariance gives the batch norm of the filters' output."""
        convolution, norm = self.image[2], self.image[3]
        assert isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d)
        assert convolution.bias is not None and norm.running_mean is not None and norm.running_var is not None
        images = self.image[:2](images[:, None])[:, 0].float()
        _, rows, columns = images.shape
        shifts = [images[:, i : rows - 2 + i, j : columns - 2 + j] for i in range(3) for j in range(3)]
        patches, filters = torch.stack(shifts, 1).flatten(2), convolution.weight.flatten(1)  # [images, 9, cells]
        mean, variance = norm.running_mean, norm.running_var
        with autocast(False):
            if self.training:
                count, centre = len(patches) * patches.shape[2], patches.mean((0, 2))
                covariance = (patches @ patches.mT).sum(0) / count - centre.outer(centre)
                mean, variance = filters @ centre + convolution.bias, (filters @ covariance * filters).sum(1)
                norm.running_mean.lerp_(mean.detach(), 0.1)
                norm.running_var.lerp_(variance.detach() * count / (count - 1), 0.1)
            scale = norm.weight / (variance + norm.eps).sqrt()
            weights = torch.cat([filters.T * scale, ((convolution.bias - mean) * scale + norm.bias)[None]])  # [10, 32]
        kept = self.image[5](torch.ones(len(images), 32, 1, 1, device=images.device)).view(-1, 1, 32)
        return torch.bmm(functional.pad(patches, (0, 0, 0, 1), value=1).mT, weights * kept).relu_().flatten(1)

    def with_each(self, entities: torch.Tensor, relations: torch.Tensor) -> Iterator[torch.Tensor]:
        """Of the 18 rows of a feature map, only the middle two see both the entity and the relation."""
        projection, finish = self.output[0], self.output[1:]
        assert isinstance(projection, nn.Linear)
        bands = [band.flatten(1) for band in projection.weight.unflatten(1, (18, -1)).split([8, 2, 8], 1)]

        def band(image: torch.Tensor, number: int) -> torch.Tensor:
            return functional.linear(self._maps(image), bands[number])

        relations = relations.unflatten(1, (10, -1))
        below = band(relations, 2) + projection.bias
        for entity in entities.unflatten(1, (10, -1)):
            middle = torch.cat([entity[8:].expand(len(relations), -1, -1), relations[:, :2]], 1)
            yield finish(band(entity[None], 0) + band(middle, 1) + below)


class TuckER(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.core = nn.Parameter(torch.empty(width * width, width).uniform_(-1, 1))
        self.before = nn.Sequential(nn.BatchNorm1d(width), nn.Dropout(0.3))
        self.after = nn.Sequential(nn.BatchNorm1d(width), nn.Dropout(0.5))

    def forward(self, entities: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
        """Dropping terms of the outer product, not cells of each relation's matrix, takes one product and no more."""
        entities = self.before(entities)
        if torch.is_autocast_enabled(device().type):
            entities, relations = entities.bfloat16(), relations.bfloat16()
        outer = (entities[:, :, None] * functional.dropout(relations, 0.4, self.training)[:, None, :]).flatten(1)
        state: torch.Tensor = self.after((outer @ self.core).float())
        return state  # [queries, width]

    def with_each(self, entities: torch.Tensor, relations: torch.Tensor) -> Iterator[torch.Tensor]:
        return (self.after(relations @ matrix) for matrix in self._matrices(entities))

    def with_own(self, entities: torch.Tensor, relations: Sequence[torch.Tensor]) -> torch.Tensor:
        """Each entity with its own relations. Nearly all of the work is done once for an entity."""
        products = [some @ matrix for some, matrix in zip(relations, self._matrices(entities), strict=True)]
        return self.after(torch.cat(products))  # type: ignore[no-any-return]

    def _matrices(self, entities: torch.Tensor) -> Iterator[torch.Tensor]:
        width = entities.shape[1]
        for some in self.before(entities).split(64):
            yield from (some @ self.core.view(width, -1)).view(-1, width, width)
