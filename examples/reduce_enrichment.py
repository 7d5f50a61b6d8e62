"""Find the terms enriched among some yeast genes, and shorten that list to a few themes."""

from collections import Counter

from scipy.stats import hypergeom

import ontosim

STUDY = "CDC28 CLN1 CLN2 CLB2 CLB5 SIC1 CDC20 CDH1 MAD2 BUB1 RAD53 MEC1 RAD9 CDC6 ORC1 MCM2".split()

go = ontosim.load("go", namespace="BP")
genes = ontosim.read_annotations("yeast", go)
above = {term: go.ancestors(term, include_self=True) for term in set().union(*genes.values())}


def genes_by_term(names):
    return Counter(t for name in names for t in {up for term in genes[name] for up in above[term]})


everywhere = genes_by_term(genes)
p_values = {
    term: hypergeom.sf(count - 1, len(genes), everywhere[term], len(STUDY))
    for term, count in genes_by_term(STUDY).items()
}
enriched = {term: p for term, p in p_values.items() if p < 0.05 / len(everywhere)}

reduction = ontosim.reduce(go, enriched)
reduction.save("enrichment.html")
print(f"{len(enriched)} terms in {len(reduction.groups)} groups; see enrichment.html")
for group in reduction.groups:
    leader = group.representative
    print(f"  p = {leader.p_value:.0e}  {leader.label} ({len(group.members)})")
