"""A competitive network's life in plain NumPy, one equation a line. The benchmark uses it too."""

import math

import numpy as np


def pattern(gaussian):
    x, y, angle, length, width, _ = gaussian
    row, column = np.mgrid[:8, :8]
    u = (column - x) * math.cos(angle) + (row - y) * math.sin(angle)
    v = -(column - x) * math.sin(angle) + (row - y) * math.cos(angle)
    return np.exp(-((u / length) ** 2 + (v / width) ** 2) / 2).ravel()


def learn(weights, inputs, rates):
    weights = weights.copy()
    for x, rate in zip(inputs, rates, strict=True):
        w = weights[(weights @ x).argmax()]
        w += rate * (x - w)
        w /= math.sqrt(w @ w)
    return weights


def gestate(weights, genome, luck, rate, mean):
    patterns = np.array([[*(pattern(gaussian) - mean), 1] for gaussian in genome])
    bounds = np.cumsum(genome[:, 5]) / genome[:, 5].sum()
    return learn(weights, patterns[(luck[:, None] < bounds).argmax(axis=1)], [rate] * len(luck))


def accuracy(weights, training, held_out):
    won, labels = (training.inputs @ weights.T).argmax(axis=1), np.full(len(weights), -1)
    for unit in set(won.tolist()):
        labels[unit] = np.bincount(training.labels[won == unit]).argmax()
    return np.mean(labels[(held_out.inputs @ weights.T).argmax(axis=1)] == held_out.labels)


def fitness(world, genome, lives):
    scores = []
    for weights, luck, order in zip(*lives, strict=True):
        born = gestate(weights, genome, luck, world.spec.prenatal.rate, world.mean)
        grown = learn(born, world.training.inputs[order], world.rates)
        scores.append(accuracy(grown, world.training, world.validation))
    return np.mean(scores)
