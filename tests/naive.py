"""Slow, literal twins of the kernels. They read like the equations and share no code with the product."""

import math
from dataclasses import dataclass, field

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

    def entropy(self, instances):
        ps = [self.p(instances, a, v) for a in self.values for v in self.values[a]]
        return -sum(p * math.log(p) for p in ps)

    def utility(self, parts):
        whole = [*part for part in parts]
        within = sum(len(part) / len(whole) * self.entropy(part) for part in parts)
        return (self.entropy(whole) - within) / len(parts)

    def best_child(self, children, x):
        def gain(c):
            n = len(c.instances)
            return n * self.entropy(c.instances) - (n + 1) * self.entropy([*c.instances, x])

        return highest(children, gain, lambda c: (len(c.instances), self.luck(c.id)))

    def learn(self, x):
        for attribute, value in x.items():
            self.values.setdefault(attribute, {})[value] = None
        self.sink(x)
        self.learned += 1

    def sink(self, x):
        parent, here = None, self.root
        while here.children:
            best = self.best_child(here.children, x)
            others = [c for c in here.children if c is not best]
            second = self.best_child(others, x)
            rest = [c for c in others if c is not second]
            partitions = {
                0: [[*best.instances, x], *(c.instances for c in others)],
                1: [[x], *(c.instances for c in here.children)],
            }
            if rest:
                partitions[2] = [[*best.instances, *second.instances, x], *(c.instances for c in rest)]
            if best.children:
                partitions[3] = [c.instances for c in best.children + others]
            scores = {operator: self.utility(parts) for operator, parts in partitions.items()}
            operator = ["insert", "create", "merge", "split"][highest(scores, scores.get, self.luck)]
            self.operators.append(operator)
            if operator == "split":
                here.children = others + best.children
                continue
            here.instances.append(x)
            if operator == "create":
                here.children.append(self.concept([x]))
                return
            if operator == "merge":
                best = self.concept(best.instances + second.instances, [best, second])
                here.children = [*rest, best]
            parent, here = here, best
        if all(instance == x for instance in here.instances):
            here.instances.append(x)
            return
        fork = self.concept([*here.instances, x], [here])
        fork.children.append(self.concept([x]))
        if parent is None:
            self.root = fork
        else:
            parent.children[parent.children.index(here)] = fork

    def search(self, x, max_nodes):
        def score(c):
            seen = [(a, v) for a, v in x.items() if v in self.values.get(a, ())]
            return sum(math.log(self.p(c.instances, a, v)) for a, v in seen)

        queue, found = {self.root: score(self.root)}, {}
        while queue and len(found) < max_nodes:
            top = highest(queue, queue.get, lambda c: self.luck(c.id))
            found[top] = queue.pop(top)
            queue |= {child: score(child) for child in top.children}
        return found

    def predict(self, x, attribute, max_nodes=100):
        """The distribution of an attribute, and the familiarity of x."""
        scores = self.search(x, max_nodes)
        total = sum(map(math.exp, scores.values()))
        weights = {c: math.exp(s) / total for c, s in scores.items()}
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
