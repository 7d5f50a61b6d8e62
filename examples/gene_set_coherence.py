"""Ask whether sets of yeast genes hang together more than chance would have it."""

import ontosim

SETS = {
    "glycolysis": ["HXK2", "PGI1", "PFK1", "FBA1", "TPI1", "PGK1", "ENO2", "CDC19"],
    "cyclins": ["CLN1", "CLN2", "CLN3", "CLB1", "CLB2", "CLB5"],
    "a mixed bag": ["ACT1", "URA3", "GAL4", "HSP104", "SUC2", "TOM20"],
}

go = ontosim.load("go", namespace="BP")
similarity = ontosim.Similarity(go).over(ontosim.read_annotations("yeast", go))
for found in ontosim.coherence(similarity, SETS):
    print(
        f"{found.name:12} score {found.score:.2f}, by chance {found.expected:.2f}, "
        f"adjusted p = {found.adjusted_p_value:.3f}"
    )
