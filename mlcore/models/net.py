"""A neural network for classification: the forward pass, backpropagation and Adam.

Each sample is a column. With a₀ = x, each layer l = 1, …, L has weights Wₗ and biases bₗ:

    zₗ = Wₗ aₗ₋₁ + bₗ       the weighted sums
    aₗ = g(zₗ)              in a hidden layer, where g is the activation function
    p  = softmax(z_L)       in the last layer, which has a unit for each class

Training lowers the mean of −log p(true class), plus (l2 / 2) Σ W². The model that checks its input
and calls these functions is in `neural_network.py`.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from mlcore.arrays import Matrix, Vector

Layer = tuple[Matrix, Matrix]  # W is (units, units before), and b is (units, 1).


class Activation(NamedTuple):
    g: Callable[[Matrix], Matrix]
    slope: Callable[[Matrix], Matrix]  # g′(z), written in terms of a = g(z)


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda a: 1 - a * a),
    "relu": Activation(lambda z: np.maximum(z, 0), np.sign),
    # This is 1 / (1 + e⁻ᶻ), in a form that cannot overflow.
    "sigmoid": Activation(lambda z: (1 + np.tanh(z / 2)) / 2, lambda a: a * (1 - a)),
}


def random_layers(sizes: Sequence[int], random: RandomState) -> list[Layer]:
    """Random values make units differ. A variance of 1 / inputs keeps z about as large as x."""
    return [
        (random.normal(0, inputs**-0.5, (units, inputs)), random.normal(0, 0.5, (units, 1)))
        for inputs, units in pairwise(sizes)
    ]


def forward(layers: Sequence[Layer], activation: Activation, x: Matrix) -> list[Matrix]:
    """The activations a₀ to a_L₋₁, and then the classes' scores z_L."""
    a = [x]
    for W, b in layers[:-1]:
        a.append(activation.g(W @ a[-1] + b))
    W, b = layers[-1]
    return [*a, W @ a[-1] + b]


def softmax(z: Matrix) -> Matrix:
    """eᶻ / Σ eᶻ. Taking off the largest score changes nothing, and prevents overflow."""
    powers = np.exp(z - z.max(axis=0))
    return np.asarray(powers / powers.sum(axis=0))


def cross_entropy(z: Matrix, t: Matrix) -> float:
    """The mean of −log p(true class). A column of t has 1 for the true class, and otherwise 0."""
    z = z - z.max(axis=0)
    log_p = z - np.log(np.exp(z).sum(axis=0))
    return float(np.mean((t * -log_p).sum(axis=0)))


def backward(
    layers: Sequence[Layer], activation: Activation, x: Matrix, t: Matrix, l2: float
) -> list[Layer]:
    """The gradient for each W and b, by the chain rule. With δₗ = ∂loss/∂zₗ and n samples:

    δ_L = (p − t) / n      ∂loss/∂Wₗ = δₗ aₗ₋₁ᵀ + l2 Wₗ
    δₗ₋₁ = Wₗᵀ δₗ ⊙ g′      ∂loss/∂bₗ = δₗ, summed over the samples
    """
    *a, z = forward(layers, activation, x)
    delta = (softmax(z) - t) / t.shape[1]
    gradients = []
    for (W, _), below in zip(reversed(layers), reversed(a), strict=True):
        gradients.append((delta @ below.T + l2 * W, delta.sum(axis=1, keepdims=True)))
        if below is not x:
            delta = (W.T @ delta) * activation.slope(below)
    return gradients[::-1]


class State(NamedTuple):
    """Where training has got to. An epoch is one step, with the gradient from all the samples."""

    epoch: int
    theta: Vector  # every weight and bias
    m: Vector  # a running mean of the gradient,
    v: Vector  # and of its square


def adam_step(state: State, gradient: Vector, rate: float) -> State:
    """Move each weight against its mean gradient, measured in units of its usual size."""
    epoch = state.epoch + 1
    m = 0.9 * state.m + 0.1 * gradient
    v = 0.999 * state.v + 0.001 * gradient**2
    m_hat, v_hat = m / (1 - 0.9**epoch), v / (1 - 0.999**epoch)  # Both means began at 0.
    return State(epoch, state.theta - rate * m_hat / (np.sqrt(v_hat) + 1e-8), m, v)


def flattened(layers: Sequence[Layer]) -> Vector:
    """Adam treats all weights and biases alike, so it takes them as one vector."""
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def unflattened(theta: Vector, sizes: Sequence[int]) -> list[Layer]:
    layers, end = [], 0
    for inputs, units in pairwise(sizes):
        start = end
        middle = start + units * inputs  # W comes first, and then b.
        end = middle + units
        layers.append((theta[start:middle].reshape(units, inputs), theta[middle:end, None]))
    return layers
