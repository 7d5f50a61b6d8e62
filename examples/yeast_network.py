"""A network of yeast genes that take part in similar processes, and its largest modules."""

import ontosim

go = ontosim.load("go", namespace="BP")
genes = ontosim.read_annotations("yeast", go, exclude_evidence="IEA")
ic = ontosim.information_content(go, "corpus", corpus=genes)
similarity = ontosim.Similarity(go, "resnik", ic=ic).over(genes)

edges = similarity.neighbors(k=5, threshold=5.0)
edges.save("yeast_network.tsv")
print(f"Wrote {len(edges):,} edges to yeast_network.tsv")

linked = sorted(set(edges.left))
modules = ontosim.cluster(similarity.matrix(linked), threshold=0.5).groups
for members in list(modules.values())[:5]:
    names = sorted(genes.label(gene) for gene in members)
    theme = similarity.explain(members[0], members[1]).best.ancestor
    print(f"{len(names)} genes, {theme.label}: {' '.join(names[:6])} ...")
