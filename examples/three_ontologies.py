"""One piece of code on GO, on WordNet and on a SKOS thesaurus."""

from pathlib import Path

import ontosim

THESAURUS = Path(__file__).parent / "data" / "instruments.ttl"

for source, concept in [("go", "DNA repair"), ("wordnet", "violin.n.01"), (THESAURUS, "violin")]:
    taxonomy = ontosim.load(source)
    print(f"Nearest to {taxonomy.label(concept)} in {taxonomy.title}:")
    for match in ontosim.Similarity(taxonomy, "lin").nearest(concept, k=3):
        print(f"  {match.score:.3f}  {match.label}")
