"""The rival models as their equations read. A stimulus is a tuple with None for what is not shown."""

import math

import numpy as np


def gaps(x, y):
    def gap(a, b):
        if a is None or b is None:
            return 0
        return abs(a - b) if isinstance(a, float) else int(a != b)

    return np.array([gap(a, b) for a, b in zip(x, y, strict=True)], float)


def luce(strengths):
    return np.array(strengths) / sum(strengths)


class Gcm:
    def __init__(self, categories, c, w, r, q, biases):
        self.categories, self.c, self.w, self.r, self.q, self.biases = categories, c, w, r, q, biases
        self.seen = []

    def stored(self):
        return self.seen

    def answer(self, x):
        evidence = dict.fromkeys([*range(self.categories), None], 0.0)
        for e, label in self.stored():
            distance = (self.w @ gaps(x, e) ** self.r) ** (1 / self.r)
            evidence[label] += math.exp(-self.c * distance**self.q)
        weighted = [b * evidence[k] for k, b in enumerate(self.biases)]
        return luce(weighted if any(weighted) else self.biases), sum(evidence.values())

    def learn(self, x, label):
        self.seen.append((x, label))


class Prototype(Gcm):
    luck = None  # of each feature's values

    def stored(self):
        for k in {label for _, label in self.seen} - {None}:
            yield [self.centre(k, d) for d in range(len(self.w))], k

    def centre(self, k, d):
        own = [x[d] for x, label in self.seen if label == k and x[d] is not None]
        others = [x[d] for x, label in self.seen if label not in (k, None)]
        if not own:
            return None
        if isinstance(own[0], float):
            return sum(own) / len(own)
        return max(own, key=lambda v: (own.count(v), -others.count(v), self.luck[d][v]))


class Rational:
    def __init__(self, sizes, c, alphas, luck):
        self.sizes, self.c, self.alphas, self.luck, self.clusters = sizes, c, alphas, luck, []

    def chance(self, members, k, v):
        values = [m[k] for m in members if m[k] is not None]
        return (values.count(v) + self.alphas[k]) / (len(values) + self.sizes[k] * self.alphas[k])

    def scores(self, item):
        c, n = self.c, sum(map(len, self.clusters))
        return [
            (c * len(members) if members else 1 - c)
            / (1 - c + c * n)
            * math.prod(self.chance(members, k, v) for k, v in enumerate(item) if v is not None)
            for members in [*self.clusters, []]
        ]

    def answer(self, x):
        scores = self.scores((*x, None))
        p = [[self.chance(m, len(x), v) for v in range(self.sizes[-1])] for m in [*self.clusters, []]]
        return luce(scores) @ p, math.log(sum(scores))

    def learn(self, x, label):
        scores, n = self.scores((*x, label)), sum(map(len, self.clusters))
        tied = [j for j, score in enumerate(scores) if math.isclose(score, max(scores))]
        best = max(tied, key=lambda j: self.luck(n, j))
        if best == len(self.clusters):
            self.clusters.append([])
        self.clusters[best].append((*x, label))


class Alcove:
    def __init__(self, nodes, categories, c, phi, attention_rate, weight_rate, metric, background):
        self.nodes, self.c, self.phi, self.r, self.b = nodes, c, phi, metric, background
        self.attention_rate, self.weight_rate = attention_rate, weight_rate
        self.a, self.w = luce([1] * len(nodes[0])), np.zeros((categories, len(nodes)))

    def forward(self, x):
        apart = np.array([gaps(x, node) for node in self.nodes])
        h = np.exp(-self.c * (apart**self.r @ self.a) ** (1 / self.r))
        return apart, h, (self.w @ h).clip(min=0) if self.b else self.w @ h

    def answer(self, x):
        o = self.forward(x)[2]
        return luce(o + self.b if self.b else np.exp(self.phi * o)), math.nan

    def learn(self, x, label):
        if label is None:
            return
        apart, h, o = self.forward(x)
        t = np.minimum(0 if self.b else -1, o)
        t[label] = max(1, o[label])
        shift = -self.attention_rate * self.c * (((t - o) @ self.w) * h) @ apart
        self.w = self.w + self.weight_rate * np.outer(t - o, h)
        self.a = luce((self.a + shift - shift.mean()).clip(min=0)) if self.b else (self.a + shift).clip(min=0)


class Sustain:
    def __init__(self, sizes, categories, r, beta, d, eta):
        self.sizes, self.categories, self.r, self.beta, self.d, self.eta = sizes, categories, r, beta, d, eta
        self.tunings, self.clusters = np.ones(len(sizes)), []

    def code(self, x):
        return [np.ones(n) / n if v is None else np.eye(n)[v] for v, n in zip(x, self.sizes, strict=True)]

    def forward(self, x):
        shown = [k for k, v in enumerate(x) if v is not None]
        code, tunings = self.code(x), self.tunings[shown]
        mu = np.array([[abs(code[k] - c["at"][k]).sum() / 2 for k in shown] for c in self.clusters])
        h = np.exp(-tunings * mu) @ luce(tunings**self.r)
        winner = next(j for j in range(len(h)) if math.isclose(h[j], h.max(), rel_tol=1e-12))
        g = h.max() * h.max() ** self.beta / (h**self.beta).sum()
        return shown, mu, winner, g, self.clusters[winner]["w"] * g

    def answer(self, x):
        o = self.forward(x)[4] if self.clusters else np.zeros(self.categories)
        return luce(np.exp(self.d * o)), math.nan

    def learn(self, x, label):
        new = {"at": self.code(x), "w": np.zeros(self.categories), "label": label}
        self.clusters = self.clusters or [new]
        shown, mu, j, g, o = self.forward(x)
        if o[label] <= np.delete(o, label).max():
            there = [i for i, c in enumerate(self.clusters) if c["label"] == label and not mu[i].any()]
            if there:
                j, g = there[0], g * (there[0] == j)
            else:
                self.clusters.append(new)
                (_, mu, _, g, _), j = self.forward(x), -1
        t = np.minimum(0, o)
        t[label] = max(1, o[label])
        self.clusters[j]["w"] += self.eta * (t - o) * g
        scaled = self.tunings[shown] * mu[j]
        self.tunings[shown] += self.eta * np.exp(-scaled) * (1 - scaled)
        for k in shown:
            self.clusters[j]["at"][k] += self.eta * (self.code(x)[k] - self.clusters[j]["at"][k])
