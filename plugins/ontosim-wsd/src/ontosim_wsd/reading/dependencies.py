"""Local contexts: the same from spaCy's labels as from Universal Dependencies."""

from collections.abc import Iterator
from typing import NamedTuple


class Parse(NamedTuple):
    """One sentence, column by column. A head is a place in the columns, and -1 at the root."""

    forms: tuple[str, ...]
    lemmas: list[str]
    """In lower case."""
    tags: tuple[str, ...]
    heads: list[int]
    labels: tuple[str, ...]


_LABELS = {
    "subj": "nsubj nsubj:outer csubj csubj:outer",
    "obj": "obj dobj nsubjpass nsubj:pass csubjpass csubj:pass",
    "iobj": "iobj dative",
    "xcomp": "xcomp oprd",
    "ccomp": "ccomp",
    "clause": "acl advcl",
    "relcl": "relcl acl:relcl advcl:relcl",
    "amod": "amod",
    "advmod": "advmod neg",
    "nummod": "nummod",
    "npmod": "npadvmod obl obl:unmarked obl:npmod obl:tmod nmod:unmarked nmod:npmod nmod:tmod",
    "compound": "compound nmod nmod:desc",
    "poss": "poss nmod:poss",
    "appos": "appos",
    "conj": "conj",
    "prt": "prt compound:prt",
}
_RELATIONS = {label: name for name, labels in _LABELS.items() for label in labels.split()}
"""Labels that are not here, such as those of determiners and punctuation, give no context."""
_RELATIONS |= {"attr": "xcomp", "acomp": "xcomp"}


def links(parse: Parse) -> Iterator[tuple[int, str, int]]:
    """Each dependency as (head, relation, modifier), with prepositions folded into it."""
    heads = list(parse.heads)
    relations = [_RELATIONS.get(label, "") for label in parse.labels]
    _fold_prepositions(parse, heads, relations)
    if "be" in parse.lemmas:
        _raise_predicates(parse, heads, relations)
    if "flat" in parse.labels or "flat:name" in parse.labels:
        _raise_surnames(parse, heads, relations)
    for word, relation in enumerate(relations):
        head = heads[word]
        if relation == "conj" and head >= 0 and relations[head] == "conj":
            # spaCy chains conjuncts, and UD hangs them all on the first.
            head = heads[word] = heads[head]
        elif relation == "poss" and parse.tags[word] in ("PRON", "DET"):
            continue  # "Her" is a determiner.
        if relation and head >= 0:
            yield head, relation, word


class LocalContexts:
    """A sentence's contexts: the relation, the other word, and whether that is head or modifier."""

    def __init__(self, parse: Parse) -> None:
        self._by_word: list[list[tuple[int, str]]] = [[] for _ in parse.lemmas]
        for head, relation, modifier in links(parse):
            self._by_word[modifier].append((head, f"{relation}:{parse.lemmas[head]}:head"))
            self._by_word[head].append((modifier, f"{relation}:{parse.lemmas[modifier]}:mod"))

    def of(self, span: range) -> tuple[str, ...]:
        """Those of a word or a multiword: its dependencies on words outside itself."""
        found = (pair for word in span for pair in self._by_word[word])
        return tuple(context for other, context in found if other not in span)


def _fold_prepositions(parse: Parse, heads: list[int], relations: list[str]) -> None:
    labels = parse.labels
    for word, label in enumerate(labels):
        if label in ("pobj", "pcomp", "case") and (head := parse.heads[word]) >= 0:
            if label == "case":
                if labels[head] in ("obl", "nmod", "obl:agent"):
                    relations[head] = f"prep-{parse.lemmas[word]}"
                continue
            above = heads[head]
            if above >= 0 and labels[above] == "prep":  # As in "out of".
                above = heads[above]
            heads[word], relations[head] = above, ""
            if label == "pobj":
                relations[word] = f"prep-{parse.lemmas[head]}"
            elif parse.tags[word] != "ADP":
                relations[word] = "clause"


def _raise_predicates(parse: Parse, heads: list[int], relations: list[str]) -> None:
    """spaCy makes "is" the head of "the job is hard", and UD makes it "hard"."""
    for verb, lemma in enumerate(parse.lemmas):
        if lemma != "be" or verb not in heads:
            continue
        below = [word for word, head in enumerate(heads) if head == verb]
        found = [word for word in below if parse.labels[word] in ("attr", "acomp")]
        if any(parse.labels[word] == "expl" and parse.lemmas[word] == "there" for word in below):
            for word in found:
                relations[word] = "subj"
        elif found := found or [w for w in below if w > verb and parse.labels[w] == "pobj"]:
            _replace(verb, found[0], "", heads, relations)


def _raise_surnames(parse: Parse, heads: list[int], relations: list[str]) -> None:
    """UD makes the first word of a name its head, and spaCy the last."""
    last = {}
    for word, label in enumerate(parse.labels):
        if label in ("flat", "flat:name") and heads[word] >= 0:
            last[heads[word]], relations[word] = word, "compound"
    for first, surname in last.items():
        _replace(first, surname, "compound", heads, relations)


def _replace(old: int, new: int, relation: str, heads: list[int], relations: list[str]) -> None:
    """Put a word in the place of its head, which then depends on it by ``relation``."""
    heads[:] = [new if head == old else head for head in heads]
    heads[new], relations[new] = heads[old], relations[old]
    heads[old], relations[old] = new, relation
