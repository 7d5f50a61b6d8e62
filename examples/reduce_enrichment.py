"""Find the terms enriched among some yeast genes, and shorten that list to a few themes."""

import ontosim

STUDY = "CDC28 CLN1 CLN2 CLB2 CLB5 SIC1 CDC20 CDH1 MAD2 BUB1 RAD53 MEC1 RAD9 CDC6 ORC1 MCM2".split()

go = ontosim.load("go", namespace="BP")
enriched = ontosim.enrich(ontosim.read_annotations("yeast", go), STUDY)
reduction = ontosim.reduce(go, enriched, alpha=0.001)
reduction.save("enrichment.html")
print(f"{len(reduction.groups)} groups; see enrichment.html")
for group in reduction.groups:
    leader = group.representative
    print(f"  p = {leader.p_value:.0e}  {leader.label} ({len(group.members)})")
