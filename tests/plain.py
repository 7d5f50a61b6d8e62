"""The rules and formulas, one pair at a time, with sets and dictionaries."""

from functools import cache
from math import exp, inf, log, log2, sqrt, tanh
from statistics import fmean

from ontosim import Concept, Edge


def ratio(x, y):
    return x / y if y else 0.0


class Plain:
    """A node is a frozenset of concepts; an imaginary top is the name of its namespace."""

    def __init__(self, records):
        self.space = {r.id: r.namespace for r in records if isinstance(r, Concept)}
        edges = [r for r in records if isinstance(r, Edge)]
        self.above = {}
        for id in self.space:
            reached, waiting = set(), [id]
            while waiting:
                reached.add(current := waiting.pop())
                waiting += [
                    e.parent for e in edges if e.child == current and e.parent not in reached
                ]
            self.above[id] = reached
        self.below = {id: {x for x in self.space if id in self.above[x]} for id in self.space}
        self.node = {id: frozenset(self.above[id] & self.below[id]) for id in self.space}
        self.links = {node: [] for node in self.node.values()}
        for child, parent, relation in edges:
            if self.node[child] != self.node[parent]:
                self.links[self.node[child]].append((self.node[parent], relation))
        for name in set(self.space.values()):
            roots = {self.node[x] for x in self.peers_of(name) if not self.links[self.node[x]]}
            if len(roots) > 1:
                self.links[name] = []
                for root in roots:
                    self.links[root].append((name, "top"))
        self.steps, self.depth = cache(self.steps), cache(self.depth)

    def peers_of(self, name):
        return [id for id, own in self.space.items() if own == name]

    def peers(self, id):
        return self.peers_of(self.space[id])

    def parents(self, node):
        return {parent for parent, _ in self.links[node]}

    def children(self, node):
        return {child for child in self.links if node in self.parents(child)}

    def depth(self, node):
        return max((self.depth(parent) + 1 for parent in self.parents(node)), default=0)

    def steps(self, node):
        found = {node: 0}
        for parent in self.parents(node):
            for ancestor, count in self.steps(parent).items():
                found[ancestor] = min(found.get(ancestor, inf), count + 1)
        return found

    def inherited(self, node, weigh):
        found = {node: 1.0}
        for parent, relation in self.links[node]:
            if relation != "top":
                for ancestor, value in self.inherited(parent, weigh).items():
                    found[ancestor] = max(found.get(ancestor, 0), value * weigh(parent, relation))
        return found

    def reaches(self, node, goal, avoiding):
        further = (self.reaches(parent, goal, avoiding) for parent in self.parents(node))
        return node != avoiding and (node == goal or any(further))

    def disjunctive_ancestors(self, a, b, ic):
        """Couto's definition, word for word. Of two with equal IC, the lower has more."""

        def disjunctive(x, y):
            starts = self.node[a], self.node[b]
            return any(self.reaches(c, x, y) and self.reaches(c, y, x) for c in starts)

        def rank(x):
            return round(ic[x], 9), len(self.above[x])

        common = self.above[a] & self.above[b]
        return [
            x
            for x in common
            if all(disjunctive(self.node[x], self.node[y]) for y in common if rank(y) > rank(x))
        ]

    def ic(self, provider):
        return {id: self._ic(provider, id) for id in self.space}

    def _ic(self, provider, id):
        peers, node = self.peers(id), self.node[id]
        size, depth = len(peers), self.depth(node)
        deepest = max(self.depth(self.node[x]) for x in peers)
        top = next(n for n in self.steps(node) if not self.links[n])
        all_leaves = {x for x in peers if not self.children(self.node[x])}
        leaves = all_leaves & self.below[id]

        def universal(n):
            return sum(universal(p) + log(len(self.children(p))) for p in self.parents(n))

        def routes(n):
            return sum(map(routes, self.children(n))) or 1

        def commonness(ids):
            return sum(1 / len(self.above[x]) for x in ids)

        seco = ratio(log(size / len(self.below[id])), log(size))
        under = sum(1 / max(self.depth(self.node[x]), 1) for x in self.below[id] - {id})
        strict_leaves = 0 if id in all_leaves else len(leaves)
        return {
            "seco": seco,
            "descendants": -log(len(self.below[id]) / size),
            "sanchez": (depth > 0)
            * -log((strict_leaves / len(self.above[id]) + 1) / (len(all_leaves) + 1)),
            "zhou": seco / 2 + ratio(log(depth + 1), log(deepest + 1)) / 2,
            "meng": ratio(log(max(depth, 1)), log(max(deepest, 1)))
            * (1 - ratio(log(1 + under), log(size))),
            "sanchez_batet": -log(commonness(leaves) / commonness(all_leaves)),
            "leaves": -log(len(leaves) / len(all_leaves)),
            "depth": depth,
            "universal": universal(node),
            "zhang": -log(routes(node) / routes(top)),
        }[provider]

    def overlaps(self, x, y, ic):
        """The measures of two sets of ancestors."""

        def total(ids, weigh=lambda value: value):
            return sum(weigh(ic[id]) for id in ids)

        def knowledge(value):
            return 1 / (1 + exp(-1 / value)) if value > 1e-12 else 1

        def square(value):
            return value**2

        both = x & y
        return {
            "jaccard": len(both) / len(x | y),
            "sim_ui": len(both) / len(x | y),
            "dice": 2 * len(both) / (len(x) + len(y)),
            "term_overlap": len(both),
            "overlap": len(both) / min(len(x), len(y)),
            "tversky": len(both) / (len(both) + len(x - y) / 2 + len(y - x) / 2),
            "sanchez_distance": log2(2 - len(both) / len(x | y)),
            "sim_gic": ratio(total(both), total(x | y)),
            "sim_dic": ratio(2 * total(both), total(x) + total(y)),
            "sim_uic": ratio(total(both), max(total(x), total(y))),
            "cosine_ic": ratio(total(both, square), sqrt(total(x, square) * total(y, square))),
            "aic": 2 * total(both, knowledge) / (total(x, knowledge) + total(y, knowledge)),
        }

    def scores(self, a, b, ic):
        """Every measure's score, for an IC in nats."""
        if self.space[a] != self.space[b]:
            return {n: inf if "distance" in n else 0 for n in self.scores(a, a, ic)}
        na, nb, peers = self.node[a], self.node[b], self.peers(a)
        same, ia, ib, most = na == nb, ic[a], ic[b], max(ic[x] for x in peers)
        common = self.above[a] & self.above[b]
        m = max((ic[x] for x in common), default=0)
        j = ia + ib - 2 * m
        legs = {n: s + self.steps(nb)[n] for n, s in self.steps(na).items() if n in self.steps(nb)}
        d, dc = min(legs.values()), max(map(self.depth, legs))
        deepest = [n for n in legs if self.depth(n) == dc]
        u = min(legs[n] for n in deepest)
        deep_ic = max(0 if isinstance(n, str) else ic[min(n)] for n in deepest)
        height = max(self.depth(self.node[x]) for x in peers)
        shallow = max(
            s for x in peers for n, s in self.steps(self.node[x]).items() if not self.links[n]
        )
        one_sided = {self.node[x] for x in self.above[a] ^ self.above[b]}
        disjunctive = [ic[x] for x in self.disjunctive_ancestors(a, b, ic)]
        parting = [ic[x] for x in common if self.children(self.node[x]) & one_sided]
        informative = [ic[x] for x in common if ic[x] > 1e-12]

        def like_lin(shared):
            return 1 if same else ratio(2 * shared, ia + ib)

        def like_wang(weigh):
            sa, sb = self.inherited(na, weigh), self.inherited(nb, weigh)
            shared = sum((sa[n] + sb[n]) * len(n) for n in sa.keys() & sb.keys())
            return shared / sum(value * len(n) for s in (sa, sb) for n, value in s.items())

        sums = self.overlaps(self.above[a], self.above[b], ic)
        return sums | {
            "resnik": m,
            "resnik_scaled": ratio(m, most),
            "lin": like_lin(m),
            "jiang_conrath_distance": j,
            "jiang_conrath": 1 - ratio(j, 2 * most),
            "jiang_conrath_inverse": 1 / (1 + j),
            "jiang_conrath_reciprocal": 1 / max(j, 1e-12),
            "relevance": like_lin(m) * (1 - exp(-m)),
            "sim_ic": like_lin(m) * (1 - 1 / (1 + m)),
            "faith": 1 if same else ratio(m, ia + ib - m),
            "nunivers": 1 if same else ratio(m, max(ia, ib)),
            "pirro_seco": 1 if same else ratio(3 * m - ia - ib, most),
            "tversky_ic": like_lin(m),
            "path_distance": d,
            "path": 1 / (1 + d),
            "leacock_chodorow": -log((d + 1) / (2 * max(height, 1))),
            "wu_palmer": 2 * (dc + 1) / (2 * (dc + 1) + u),
            "pekar_staab": 1 if same else ratio(dc, dc + u),
            "li": exp(-0.2 * d) * tanh(0.6 * dc),
            "wpath": 1 / (1 + d * 0.8**deep_ic),
            "zhou_hybrid": 1 - ratio(log(d + 1), log(2 * shallow + 1)) / 2 - ratio(j, most) / 4,
            "wang": like_wang(lambda _, relation: 0.8 if relation == "is_a" else 0.6),
            "gogo": like_wang(
                lambda parent, relation: (
                    (0.4 if relation == "is_a" else 0.3) + 1 / (2 / 3 + len(self.children(parent)))
                )
            ),
            "batet": 1 if same else -log(1 - sums["jaccard"]) / log(len(peers)),
            "phenodigm": sqrt(m * sums["jaccard"]),
            "xgrasm": ratio(2 * fmean(informative or [0]), ia + ib),
            "grasm_resnik": fmean(disjunctive or [0]),
            "grasm": like_lin(fmean(disjunctive or [0])),
            "eisi": like_lin(fmean(parting or [0])),
        }


def combine(table, distance=False):
    """Every best-match combiner's score for a table of scores."""
    best, worst = (min, max) if distance else (max, min)
    rows, columns = [best(row) for row in table], [best(c) for c in zip(*table, strict=True)]
    return {
        "bma": (fmean(rows) + fmean(columns)) / 2,
        "bma_pooled": fmean(rows + columns),
        "rcmax": best(fmean(rows), fmean(columns)),
        "max": best(rows),
        "mean": fmean(score for row in table for score in row),
        "directed": fmean(rows),
        "hausdorff": worst(rows + columns),
    }
