"""Find the word that does not belong, and say why the others do."""

import ontosim

nouns = ontosim.load("wordnet", namespace="noun")
similarity = ontosim.Similarity(nouns, "jiang_conrath").over(ontosim.words(nouns))

for puzzle in ("violins cellos carrots harps", "geese swans ducks trucks"):
    words = puzzle.split()
    odd = words.pop(similarity.matrix(words).values.sum(axis=1).argmin())
    kind = similarity.explain(words[0], words[-1]).best.ancestor
    print(f"{odd}: {', '.join(words)} are each a kind of {kind.label}")
