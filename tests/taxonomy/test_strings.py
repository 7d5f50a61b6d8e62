import random

from ontosim.arrays import strings
from ontosim.arrays.strings import Strings, fold, hashes_of, pack, starts_of


def test_find_agrees_with_folding_every_string(monkeypatch):
    monkeypatch.setattr(strings, "_BATCH", 7)
    rng = random.Random(0)
    letters = "aAßé_ \t\0e\N{COMBINING ACUTE ACCENT}\N{LATIN SMALL LIGATURE FI}\N{NO-BREAK SPACE}"
    given = ["".join(rng.choices(letters, k=rng.randint(0, 3))) for _ in range(400)]
    texts, packed = [text.replace("\0", " ") for text in given], pack(given)
    column = Strings(packed, starts_of(packed), hashes_of(packed, starts_of(packed)))
    assert [column[place] for place in range(len(column))] == list(column) == texts
    for text in texts:
        alike = [place for place, other in enumerate(texts) if other and fold(other) == fold(text)]
        assert column.find(text) == alike
