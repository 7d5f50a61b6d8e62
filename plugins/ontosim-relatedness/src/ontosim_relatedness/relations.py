"""The roles that the relations of any taxonomy play in these measures."""

import numpy as np

from ontosim import Array, Taxonomy

ROLES = ("parents", "children", "wholes", "parts", "attributes", "similar", "pertainyms", "related")

# Where a link leads, and where it leads when followed backwards. WordNet stores both ways itself.
_KNOWN = {
    **dict.fromkeys(["hypernym", "instance_hypernym", "is_a", "broader"], ("parents", "children")),
    **dict.fromkeys(["member_holonym", "part_holonym", "substance_holonym"], ("wholes", "")),
    **dict.fromkeys(["member_meronym", "part_meronym", "substance_meronym"], ("parts", "")),
    "part_of": ("wholes", "parts"),
    "has_part": ("parts", "wholes"),
    "attribute": ("attributes", ""),
    "similar_to": ("similar", ""),
    "pertainym": ("pertainyms", ""),
    "also_see": ("related", ""),
}


def is_wordnet(taxonomy: Taxonomy) -> bool:
    return "hypernym" in taxonomy.all_relations


def _roles(taxonomy: Taxonomy, relation: str) -> tuple[str, str]:
    if relation in _KNOWN:
        return _KNOWN[relation]
    if is_wordnet(taxonomy):  # The published measures leave out its other links.
        return "", ""
    return ("parents", "children") if relation in taxonomy.relations else ("related", "related")


def links(taxonomy: Taxonomy, *names: str) -> Array:
    """The links with any of these roles or relations: a row of starts and a row of ends."""
    found = [np.empty((2, 0), np.int64)]
    for relation in taxonomy.all_relations:
        forwards, backwards = _roles(taxonomy, relation)
        if forwards in names or relation in names:
            found.append(np.array(taxonomy.links(relation)))
        if backwards in names:
            found.append(np.array(taxonomy.links(relation))[::-1])
    return np.hstack(found)
