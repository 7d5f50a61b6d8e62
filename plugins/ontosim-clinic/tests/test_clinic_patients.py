import json

import pytest

import ontosim
from ontosim import OntosimError
from ontosim_clinic import Patient, read_patients

PTOSIS, CATARACT, SEIZURE, FOCAL = "HP:0000011", "HP:0000012", "HP:0000021", "HP:0000022"
EXPECTED = [Patient("P1", (PTOSIS, FOCAL), (CATARACT,)), Patient("P2", (SEIZURE,))]


def packet(patient, features="phenotypicFeatures", flag="excluded"):
    listed = [{"type": {"id": id}} for id in patient.observed]
    listed += [{"type": {"id": id}, flag: True} for id in patient.excluded]
    return {"id": patient.id, features: listed, "diseases": [{"term": {"id": "OMIM:3"}}]}


@pytest.fixture
def read(clinic, tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_text(text)
        return read_patients(tmp_path / name, clinic.hpo, **options)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cohort.json", json.dumps({"members": [packet(each) for each in EXPECTED]})),
        ("v1.txt", json.dumps([packet(each, flag="negated") for each in EXPECTED])),
        ("x.jsonl", "\n".join(json.dumps(packet(e, "phenotypic_features")) for e in EXPECTED)),
        ("x.yml", "\n---\n".join(json.dumps(packet(each)) for each in EXPECTED)),
        (
            "wide.tsv",
            f"id\tdisease\tobserved\texcluded\nP1\tOMIM:3\t{PTOSIS},{FOCAL}\t{CATARACT}\n"
            f"P2\tOMIM:1\t{SEIZURE}\t\n",
        ),
        (
            "long.csv",
            f"Patient,HPO ID,Excluded\nP1,{PTOSIS},no\nP1,{FOCAL},\nP2,{SEIZURE},FALSE\n"
            f"P1,{CATARACT},TRUE\n",
        ),
        (
            "status.csv",
            f"Our cases\n\nsample;term;status\nP1;{PTOSIS};present\nP1;{FOCAL};present\n"
            f"P1;{CATARACT};absent\nP2;hp_0000021;present\n",
        ),
        (
            "flag.tsv",
            f"individual\thpo\tobserved\nP1\t{PTOSIS}\tyes\nP1\t{FOCAL}\tyes\nP1\t{CATARACT}\tno\n"
            f"P2\t{SEIZURE}\tyes\n",
        ),
        (
            "labels.tsv",
            f"patient\tphenotypes\nP1\tPtosis; Seizure, focal; NOT {CATARACT}\nP2\tseizure\n",
        ),
        ("bare.tsv", f"P1\t{PTOSIS}\t{FOCAL}\tNOT {CATARACT}\nP2\t{SEIZURE}\n"),
    ],
)
def test_every_layout_gives_the_same_patients(read, name, text):
    assert read(name, text) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        f"{PTOSIS}\n{SEIZURE}\n",
        f"{PTOSIS}, {SEIZURE}\n",
        f"{PTOSIS}\tPtosis\n{SEIZURE}\tSeizure\n",
        f"id,label\n{PTOSIS},Ptosis\n{SEIZURE},Seizure\n",
        f"Ptosis ({PTOSIS})\nSeizure ({SEIZURE})\n",
    ],
)
def test_a_list_of_terms_is_one_patient(read, text):
    assert read("terms.txt", text) == [Patient("terms.txt", (PTOSIS, SEIZURE))]


def test_an_unnamed_column_of_patients_is_asked_for(read):
    text = f"family\tward\thpo\nF1\tA\t{PTOSIS}\nF2\tA\t{SEIZURE}\n"
    with pytest.raises(OntosimError, match="--column patient="):
        read("x.tsv", text)
    assert [each.id for each in read("x.tsv", text, columns={"patient": "family"})] == ["F1", "F2"]


def test_columns_of_terms_under_strange_headings_are_not_merged(read):
    text = f"patient\tpos\tneg\nP1\t{PTOSIS}\t{SEIZURE}\n"
    with pytest.raises(OntosimError, match="more than one column"):
        read("x.tsv", text)
    chosen = read("x.tsv", text, columns={"terms": "pos", "excluded": "neg"})
    assert chosen == [Patient("P1", (PTOSIS,), (SEIZURE,))]


def test_a_family_is_its_proband_unless_relatives_are_asked_for(read):
    family = json.dumps({"proband": packet(EXPECTED[0]), "relatives": [packet(EXPECTED[1])]})
    assert read("family.json", family) == EXPECTED[:1]
    assert read("family.json", family, relatives=True) == EXPECTED


def test_packets_with_one_id_stay_different_people(clinic, tmp_path):
    for at, patient in enumerate(EXPECTED):
        (tmp_path / f"{at}.json").write_text(json.dumps(packet(patient._replace(id="proband"))))
    found = read_patients(tmp_path, clinic.hpo)
    assert [each.id for each in found] == ["proband", "proband (2)"]
    assert [each.observed for each in found] == [each.observed for each in EXPECTED]


def test_a_term_that_is_also_excluded_does_not_count(clinic):
    (patient,) = read_patients(["Ptosis", SEIZURE, "HP:9999999"], clinic.hpo, excluded=[SEIZURE])
    assert patient == Patient("patient", (PTOSIS,), (SEIZURE,), ("HP:9999999",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"id": "P1", "phenotypicFeat', "no valid phenopacket"),
        ('{"graphs": []}', "holds no phenopacket"),
        ('{"phenotypicFeatures": [{"id": "HP:0000011"}]}', "has no type"),
        (
            '{"phenotypicFeatures": [{"type": {"id": "HP:1"}, "excluded": "maybe"}]}',
            "true or false",
        ),
    ],
)
def test_bad_packets(read, text, message):
    with pytest.raises(OntosimError, match=message):
        read("x.json", text)


def test_the_shared_packets(shared):
    hpo = ontosim.load(shared / "data/hpo/hp.obo.gz")
    found = {each.id: each for each in read_patients(shared / "inputs/patients", hpo)}
    assert {id: len(each.observed) for id, each in found.items()} == {
        "A": 4,
        "B": 2,
        "C": 2,
        "D": 0,
        "E": 3,
    }
    assert found["A"].excluded == found["E"].excluded == ("HP:0001250",)
    assert found["A"].unknown == ("HP:9999901",)
