"""Fits the small linear models of train_ranking.py."""

from collections.abc import Callable, Mapping, Sequence

import torch

from riverbank.judge.local.weights import Linear

Features = Mapping[str, float]


def _fit(rows: Sequence[Features], loss_of: Callable[[torch.Tensor], torch.Tensor], penalty: float) -> Linear:
    """The penalty is on the weights of the standardised features."""
    names = sorted({name for row in rows for name in row})
    inputs = torch.tensor([[float(row.get(name, 0)) for name in names] for row in rows], dtype=torch.double)
    mean, spread = inputs.mean(0), inputs.std(0).clamp(min=0.2)
    inputs = (inputs - mean) / spread
    slopes, bias = (torch.zeros(size, dtype=torch.double, requires_grad=True) for size in (len(names), 1))
    optimiser = torch.optim.LBFGS([slopes, bias], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        total = loss_of(inputs @ slopes + bias) + penalty * slopes.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    weights = slopes.detach() / spread
    rounded = {name: round(one, 3) for name, one in zip(names, weights.tolist(), strict=True)}
    return Linear(bias=round((bias - mean @ weights).item(), 3), weights=rounded)


def fit_choice(choices: Sequence[Sequence[tuple[Features, bool]]], penalty: float = 3) -> Linear:
    """Softmax over each list of options, any of whose right ones will do. A list with none is left out."""
    choices = [one for one in choices if any(is_right for _, is_right in one)]
    lists = torch.tensor([at for at, one in enumerate(choices) for _ in one])
    right = torch.tensor([float(is_right) for one in choices for _, is_right in one], dtype=torch.double)

    def loss_of(scores: torch.Tensor) -> torch.Tensor:
        odds, sums = scores.clamp(-200, 200).exp(), torch.zeros(len(choices), dtype=torch.double)
        return (sums.index_add(0, lists, odds).log() - sums.index_add(0, lists, odds * right).log()).sum()

    return _fit([features for one in choices for features, _ in one], loss_of, penalty)
