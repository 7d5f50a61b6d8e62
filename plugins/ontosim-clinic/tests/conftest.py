import pytest

from ontosim_clinic import Clinic

PARENTS = {
    "HP:0000001": ("All", []),
    "HP:0000118": ("Phenotypic abnormality", ["HP:0000001"]),
    "HP:0000005": ("Mode of inheritance", ["HP:0000001"]),
    "HP:0000010": ("Eye", ["HP:0000118"]),
    "HP:0000011": ("Ptosis", ["HP:0000010"]),
    "HP:0000012": ("Cataract", ["HP:0000010"]),
    "HP:0000020": ("Brain", ["HP:0000118"]),
    "HP:0000021": ("Seizure", ["HP:0000020"]),
    "HP:0000022": ("Seizure, focal", ["HP:0000021"]),
    "HP:0000023": ("Optic atrophy", ["HP:0000010", "HP:0000020"]),
}
NAMES = {
    "OMIM:1": "Alpha syndrome 1",
    "OMIM:2": "Alpha syndrome 2",
    "OMIM:3": "Beta epilepsy",
    "OMIM:4": "=Gamma $x$ disease",
    "ORPHA:5": "Delta encephalopathy",
    "DECIPHER:6": "Deletion",
}
ROWS = [
    ("OMIM:1", "", "HP:0000011", "3/4", "P"),
    ("OMIM:1", "", "HP:0000011", "1/1", "P"),
    ("OMIM:1", "", "HP:0000022", "HP:0040283", "P"),
    ("OMIM:1", "", "HP:0000005", "", "I"),
    ("OMIM:2", "", "HP:0000012", "", "P"),
    ("OMIM:2", "NOT", "HP:0000021", "", "P"),
    ("OMIM:3", "", "HP:0000021", "80%", "P"),
    ("OMIM:3", "", "HP:0000011", "0/7", "P"),
    ("OMIM:4", "", "HP:0000023", "HP:0040280", "P"),
    ("ORPHA:5", "", "HP:0000022", "HP:0040281", "P"),
    ("ORPHA:5", "", "HP:0000023", "HP:0040282", "P"),
    ("DECIPHER:6", "", "HP:0000011", "", "P"),
]
HEADER = (
    "database_id disease_name qualifier hpo_id reference evidence onset frequency sex modifier "
    "aspect biocuration"
).split()


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """An invented ontology, its annotations and their genes, as the command's options."""
    stanzas = [
        f"[Term]\nid: {id}\nname: {name}\n" + "".join(f"is_a: {parent}\n" for parent in parents)
        for id, (name, parents) in PARENTS.items()
    ]
    rows = [
        [id, NAMES[id], qualifier, term, "PMID:1", "PCS", "", frequency, "", "", aspect, "HPO:x"]
        for id, qualifier, term, frequency, aspect in ROWS
    ]
    genes = [("OMIM:1", "AAA"), ("OMIM:3", "BBB"), ("ORPHA:5", "BBB"), ("ORPHA:5", "CCC")]
    texts = {
        "hpo": "format-version: 1.2\n\n" + "\n".join(stanzas),
        "hpoa": "#version: 2026-01-01\n" + "".join("\t".join(r) + "\n" for r in [HEADER, *rows]),
        "genes": "ncbi_gene_id\tgene_symbol\thpo_id\thpo_name\tfrequency\tdisease_id\n"
        + "".join(f"1\t{gene}\tHP:0000011\tPtosis\t-\t{id}\n" for id, gene in genes),
    }
    folder = tmp_path_factory.mktemp("clinic")
    for name, text in texts.items():
        (folder / name).write_text(text)
    return {name: folder / name for name in texts}


@pytest.fixture(scope="session")
def clinic(files):
    return Clinic(**files)


@pytest.fixture
def command(run, files):
    def command(name, *arguments):
        given = [key for key in files if key != "genes" or name != "matrix"]
        return run("clinic", name, *arguments, *(f"--{key}={files[key]}" for key in given))

    return command
