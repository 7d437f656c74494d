"""Slow, literal twins of the kernels. They read like the equations and share no code with the product."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import sqrtm

MASK = 2**64 - 1


def splitmix(key, counter):
    z = (key + (counter + 1) * 0x9E3779B97F4A7C15) & MASK
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK
    return z ^ z >> 31


def highest(options, score, tie_break):
    top = max(map(score, options))
    return max((o for o in options if top - score(o) <= 1e-10 * max(1, abs(top))), key=tie_break)


@dataclass(eq=False)
class Concept:
    id: int
    instances: list
    children: list = field(default_factory=list)


class NaiveCobweb:
    """A concept is the list of its instances, and every score is computed from scratch."""

    offered, flat = (0, 1, 2, 3), False

    def __init__(self, alpha, seed=0):
        self.alpha, self.seed = alpha, seed
        self.values = {}
        self.learned = self.created = 0
        self.operators = []
        self.root = self.concept([])

    def concept(self, instances, children=()):
        self.created += 1
        return Concept(self.created - 1, list(instances), list(children))

    def luck(self, contender):
        return splitmix(splitmix(self.seed, self.learned), contender)

    def p(self, instances, attribute, value):
        known = [x[attribute] for x in instances if attribute in x]
        return (known.count(value) + self.alpha) / (len(known) + self.alpha * len(self.values[attribute]))

    def entropy(self, instances, within):
        """`within`: the instances of the parent, for a score that depends on them."""
        ps = [self.p(instances, a, v) for a in self.values for v in self.values[a]]
        return -sum(p * math.log(p) for p in ps)

    def utility(self, parts):
        whole = [*part for part in parts]
        within = sum(len(part) / len(whole) * self.entropy(part, whole) for part in parts)
        return (self.entropy(whole, whole) - within) / len(parts)

    def best_child(self, parent, children, x):
        def gain(c):
            n, within = len(c.instances), [*parent.instances, x]
            return n * self.entropy(c.instances, within) - (n + 1) * self.entropy([*c.instances, x], within)

        return highest(children, gain, lambda c: (len(c.instances), self.luck(c.id)))

    def notice(self, x):
        for attribute, value in x.items():
            self.values.setdefault(attribute, {})[value] = None

    def same(self, a, b):
        return a == b

    def learn(self, x):
        """Returns the leaf."""
        self.notice(x)
        self.decisions = []
        leaf = self.sink(x)
        self.learned += 1
        return leaf

    def sink(self, x):
        parent, here = None, self.root
        while here.children:
            best = self.best_child(here, here.children, x)
            others = [c for c in here.children if c is not best]
            second = self.best_child(here, others, x)
            rest = [c for c in others if c is not second]
            partitions = {
                0: [[*best.instances, x], *(c.instances for c in others)],
                1: [[x], *(c.instances for c in here.children)],
            }
            if rest:
                partitions[2] = [[*best.instances, *second.instances, x], *(c.instances for c in rest)]
            if best.children:
                partitions[3] = [c.instances for c in best.children + others]
            scores = {o: self.utility(parts) for o, parts in partitions.items() if o in self.offered}
            operator = ["insert", "create", "merge", "split"][highest(scores, scores.get, self.luck)]
            self.operators.append(operator)
            self.decisions.append((here.id, best.id, second.id, operator, scores))
            if operator == "split":
                here.children = others + best.children
                continue
            here.instances.append(x)
            if operator == "create":
                here.children.append(self.concept([x]))
                return here.children[-1]
            if operator == "merge":
                best = self.concept(best.instances + second.instances, [best, second])
                here.children = [*rest, best]
            parent, here = here, best
        if all(self.same(instance, x) for instance in here.instances) or (self.flat and parent):
            here.instances.append(x)
            return here
        fork = self.concept([*here.instances, x], [here])
        fork.children.append(self.concept([x]))
        if parent is None:
            self.root = fork
        else:
            parent.children[parent.children.index(here)] = fork
        return fork.children[-1]

    def score(self, x, concept, parent):
        seen = [(a, v) for a, v in x.items() if v in self.values.get(a, ())]
        return sum(math.log(self.p(concept.instances, a, v)) for a, v in seen)

    def search(self, x, max_nodes):
        queue, found = {self.root: self.score(x, self.root, self.root)}, {}
        while queue and len(found) < max_nodes:
            top = highest(queue, queue.get, lambda c: self.luck(c.id))
            found[top] = queue.pop(top)
            queue |= {child: self.score(x, child, top) for child in top.children}
        return found

    def predict(self, x, attribute, max_nodes=100):
        """The distribution of an attribute, and the familiarity of x."""
        scores = self.search(x, max_nodes)
        weights = softmax(scores)
        p = {
            v: sum(w * self.p(c.instances, attribute, v) for c, w in weights.items())
            for v in self.values.get(attribute, ())
        }
        return p, sum(weights[c] * scores[c] for c in scores)

    def shape(self):
        """Each concept's id, with its parent's id and its count."""
        shape, stack = {}, [(None, self.root)]
        while stack:
            parent, concept = stack.pop()
            shape[concept.id] = parent, len(concept.instances)
            stack += [(concept.id, child) for child in concept.children]
        return shape


class NaiveGaussian(NaiveCobweb):
    """Floats are numeric. `variance` is own, parent or shared; a `relative` prior is a fraction of the overall."""

    def __init__(self, alpha, seed, variance, prior, relative=False, weight=1):
        super().__init__(alpha, seed)
        self.rule, self.prior, self.relative, self.weight = variance, prior, relative, weight
        self.numbers = {}

    def notice(self, x):
        super().notice(nominal(x))
        for attribute in x.keys() - nominal(x).keys():
            self.numbers.setdefault(attribute, []).append(x[attribute])

    def priors(self):
        """Of the attributes that count."""
        priors = {a: self.prior * (variance(all) if self.relative else 1) for a, all in self.numbers.items()}
        return {a: prior for a, prior in priors.items() if prior > 1e-25}

    def entropy(self, instances, within):
        total = self.weight * super().entropy(instances, within)
        for a, prior in self.priors().items():
            if own := column(instances, a):
                if self.rule == "own":
                    cost = math.log((variance(own) + prior) / prior) / 2
                else:
                    cost = variance(own) / (prior + (self.rule == "parent") * variance(column(within, a))) / 2
                total += len(own) / len(instances) * cost
        return total

    def score(self, x, concept, parent):
        total = super().score(nominal(x), concept, parent)
        for a, prior in self.priors().items():
            if a not in x:
                continue
            if own := column(concept.instances, a):
                spread = {"own": own, "parent": column(parent.instances, a), "shared": [0]}[self.rule]
            else:
                own = spread = self.numbers[a]
            v, unit = variance(spread) + prior, variance(self.numbers[a]) if self.relative else 1
            total -= (math.log(2 * math.pi * v / unit) + (x[a] - mean(own)) ** 2 / v) / 2
        return total

    def expect(self, x, attribute, max_nodes=100):
        weights = softmax(self.search(x, max_nodes))
        return sum(
            w * mean(column(c.instances, attribute) or self.numbers[attribute]) for c, w in weights.items()
        )


class NaiveCobweb3(NaiveGaussian):
    """Expected correct guesses. With no `unit`, an attribute's is twice its overall deviation."""

    def __init__(self, seed, unit):
        super().__init__(None, seed, None, None)
        self.unit = unit

    def entropy(self, instances, within):
        guesses = 0
        for a in {*x for x in instances}:
            own = column(instances, a)
            if a in self.numbers:
                s = deviation(own) / (self.unit or 2 * deviation(self.numbers[a]) or 1)
                density = 1 / (2 * math.sqrt(math.pi) * math.sqrt(s**2 + 1 / (4 * math.pi)))
                guesses += (len(own) / len(instances)) ** 2 * density
            else:
                guesses += sum((own.count(value) / len(instances)) ** 2 for value in set(own))
        return -guesses

    def path(self, x):
        path = [self.root]
        while path[-1].children:
            path.append(self.best_child(path[-1], path[-1].children, x))
        return path

    def guess(self, x, attribute):
        known = column(self.path(x)[-1].instances, attribute)
        return {value: known.count(value) / len(known) for value in known}


class NaiveConvolutional(NaiveCobweb3):
    """The classification tree holds leaves of the filter tree, and maps them upward inside every score."""

    def __init__(self, seed, unit, size):
        super().__init__(seed, unit)
        self.filters, self.size, self.above = NaiveCobweb3(seed, unit), size, {}

    def patches(self, image):
        places = itertools.product(*(range(side - self.size + 1) for side in image.shape[:2]))
        return {
            (r, c): dict(enumerate(image[r : r + self.size, c : c + self.size].ravel().tolist()))
            for r, c in places
        }

    def remapped(self, x):
        return {place: self.above.get(value, value) for place, value in x.items()}

    def entropy(self, instances, within):
        return super().entropy([self.remapped(x) for x in instances], within)

    def same(self, a, b):
        return self.remapped(a) == self.remapped(b)

    def see(self, image, label):
        x = {place: self.filters.learn(patch) for place, patch in self.patches(image).items()}
        self.above = {c: top for top in self.filters.root.children for c in descendants(top)}
        self.learn(x | {"label": label})

    def name(self, image):
        return self.guess(
            {place: self.filters.path(patch)[-1] for place, patch in self.patches(image).items()}, "label"
        )


class NaivePooled(NaiveGaussian):
    """Instances are rewritten in place whenever the filters are cut anew."""

    def __init__(self, seed, filters, filter_images, specificity):
        super().__init__(0.01, seed, "shared", 0.01)
        self.specificity = specificity
        self.filter_tree, self.filters = NaiveGaussian(1, seed, "shared", 1), []
        self.wanted, self.last, self.seen = filters, filter_images, []
        self.whitener = np.eye(0)

    def score(self, x, concept, parent):
        """Between the score of the concept's mean and the average score of its members."""
        centre = super().score(x, concept, parent)
        distances = [sum((x[a] - y[a]) ** 2 for a in self.numbers) for y in concept.instances]
        members = -(len(self.numbers) * math.log(2 * math.pi * self.prior) + mean(distances) / self.prior) / 2
        return centre + self.specificity * (members - centre)

    def patches(self, image):
        edge = np.pad(np.zeros(np.subtract(image.shape[:2], 2), bool), 1, constant_values=True)
        padded = np.pad(image - np.median(image[edge], axis=0), [(2, 2), (2, 2), (0, 0)])
        for r, c in np.ndindex(image.shape[:2]):
            patch = padded[r : r + 5, c : c + 5]
            centred = (patch - patch.mean(axis=(0, 1))).ravel()
            if (length := np.linalg.norm(centred)) > 0.3 * math.sqrt(image.shape[2]):
                yield (r, c), length, centred / length

    def pooled(self, image):
        cells = np.zeros((5, 5, len(self.filters)))
        for place, length, shape in self.patches(image) if self.filters else ():
            code = np.exp([16 * shape @ f for f in self.filters])
            at = [(p + 0.5) * 28 / side - 0.5 for p, side in zip(place, image.shape, strict=False)]
            for i, j in np.ndindex(5, 5):
                nearness = math.exp(-(math.dist(at, (5.5 + 4 * i, 5.5 + 4 * j)) ** 2) / (2 * 2.2**2))
                cells[i, j] += nearness * length * code / code.sum()
        features = cells.ravel() ** 0.4
        return unit(features)

    def encode(self, image):
        return dict(enumerate(unit(self.whitener @ self.pooled(image)).tolist()))

    def see(self, image, label):
        x = self.encode(image) | {"label": label}
        self.learn(x)
        for *_, shape in (
            list(self.patches(image))[len(self.seen) % 4 :: 4] if len(self.seen) < self.last else ()
        ):
            self.filter_tree.learn(dict(enumerate(shape.tolist())))
        self.seen.append((image, x))
        if len(self.seen) == self.last or (len(self.seen) < self.last and len(self.seen).bit_count() == 1):
            self.refresh()

    def refresh(self):
        def points(concept):
            return np.array([list(x.values()) for x in concept.instances])

        cut = [self.filter_tree.root]
        while len(cut) < self.wanted and (inner := [c for c in cut if c.children]):
            widest = max(inner, key=lambda c: points(c).var(axis=0).sum() * len(c.instances))
            cut = [c for c in cut if c is not widest] + widest.children
        self.filters = [m / np.linalg.norm(m) for m in (points(c).mean(axis=0) for c in cut)]
        features = [(self.pooled(image), x["label"]) for image, x in self.seen]
        residuals = np.array(
            [f - np.mean([g for g, k in features if k == label], axis=0) for f, label in features]
        )
        self.whitener = np.linalg.inv(sqrtm(np.eye(residuals.shape[1]) + 3 * residuals.T @ residuals))
        self.numbers = {}
        for image, x in self.seen:
            new = self.encode(image) | {"label": x["label"]}
            x.clear()
            x |= new
            self.notice(x)


def unit(vector):
    return vector / (np.linalg.norm(vector) or 1)


def nominal(x):
    return {attribute: value for attribute, value in x.items() if not isinstance(value, float)}


def column(instances, attribute):
    return [x[attribute] for x in instances if attribute in x]


def mean(values):
    return math.fsum(values) / len(values)


def variance(values):
    centre = mean(values)
    return mean([(value - centre) ** 2 for value in values])


def deviation(values):
    """Unbiased."""
    if len(set(values)) == 1:
        return 0
    n = len(values)
    c4 = math.sqrt(2 / (n - 1)) * math.gamma(n / 2) / math.gamma((n - 1) / 2) if n < 30 else 1
    return math.sqrt(variance(values) * n / (n - 1)) / c4


def softmax(scores):
    exps = {key: math.exp(score - max(scores.values())) for key, score in scores.items()}
    return {key: value / sum(exps.values()) for key, value in exps.items()}


def descendants(concept):
    return [concept, *(c for child in concept.children for c in descendants(child))]
