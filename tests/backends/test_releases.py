"""MeSH, NCBI taxdump and SNOMED CT, on invented content."""

import gzip
import shutil

import pandas
import pytest

import ontosim
from ontosim import FileError


def hierarchy(taxonomy):
    return {id: list(taxonomy.parents(id)) for id in taxonomy}


MESH = [("D1", "Parts", ["Y01"]), ("D2", "Parts, Upper", ["Y01.100"])]
MESH += [("D3", "Widget", ["Y01.100.250", "Y01.400"])]
MESH_XML = "<DescriptorRecordSet>{}</DescriptorRecordSet>".format(
    "".join(
        f"""<DescriptorRecord><DescriptorUI>{id}</DescriptorUI>
        <DescriptorName><String>{name}</String></DescriptorName>
        <SeeRelatedList><DescriptorUI>D9</DescriptorUI></SeeRelatedList><TreeNumberList>
        {"".join(f"<TreeNumber>{n}</TreeNumber>" for n in numbers)}</TreeNumberList>
        <ConceptList><Concept><ScopeNote>About {id}.\n</ScopeNote><TermList>
        <Term><String>{name}</String></Term><Term><String>Old {name}</String></Term>
        </TermList></Concept></ConceptList></DescriptorRecord>"""
        for id, name, numbers in MESH
    )
)
MESH_ASCII = "".join(
    f"*NEWRECORD\nRECTYPE = D\nMH = {name}\nENTRY = Old {name}|T0|NON\n"
    + "".join(f"MN = {number}\n" for number in numbers)
    + f"MS = About {id}.\nUI = {id}\n\n"
    for id, name, numbers in MESH
)


@pytest.mark.parametrize("text", [MESH_XML, MESH_ASCII], ids=["xml", "ascii"])
def test_mesh_descriptors(write, text):
    mesh = ontosim.load(write("d2025.bin", text))
    assert hierarchy(mesh) == {"D1": [], "D2": ["D1"], "D3": ["D1", "D2"]}
    assert (mesh.synonyms("Widget"), mesh.definition("Y01.400")) == (("Old Widget",), "About D3.")
    assert mesh.resolve("mesh:D2") == mesh.resolve("http://id.nlm.nih.gov/mesh/D2") == "D2"
    assert mesh.release == "2025"


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", " {name};{number}"),
        ("", '{number},"{name}"'),
        ("Tree Number\tDesc Ui\tTerm\n", "{number}\t{id}\t{name}"),
    ],
)
def test_mesh_tree_numbers(write, header, row):
    rows = [row.format(id=id, name=name, number=n) for id, name, own in MESH for n in own]
    mesh = ontosim.load(write("trees.txt", header + "\n".join(rows)))
    assert [mesh.label(id) for id in mesh.parents("Widget")] == ["Parts", "Parts, Upper"]


def test_mesh_files_without_the_hierarchy_or_cut_off(write):
    with pytest.raises(FileError, match="file of descriptors"):
        ontosim.load(write("c2025.bin", MESH_ASCII.replace("= D\n", "= C\n")))
    with pytest.raises(FileError, match="cut off"):
        ontosim.load(write("d2025.bin", MESH_ASCII[:-12]))


def dump(*rows):
    return "".join("\t|\t".join(row.split(",")) + "\t|\n" for row in rows)


@pytest.fixture
def taxdump(tmp_path):
    folder = tmp_path / "taxdump"
    folder.mkdir()
    (folder / "nodes.dmp").write_text(dump("1,1,no rank,", "20,1,genus,", "30,20,species,XY"))
    names = ("30,Aus bus L. 1758,,authority", "30,Aus bus,,scientific name", "30,bee,,common name")
    (folder / "names.dmp").write_text(dump(*names))
    (folder / "merged.dmp").write_text(dump("31,30"))
    return folder


@pytest.mark.parametrize("form", ["folder", "file", "packed names", "gztar", "zip"])
def test_taxdump(taxdump, form):
    given = taxdump if form == "folder" else taxdump / "nodes.dmp"
    if form == "packed names":
        (taxdump / "names.dmp.gz").write_bytes(gzip.compress((taxdump / "names.dmp").read_bytes()))
        (taxdump / "names.dmp").unlink()
    elif form in ("gztar", "zip"):
        given = shutil.make_archive(taxdump, form, taxdump)
    taxa = ontosim.load(given)
    assert hierarchy(taxa) == {"1": [], "20": ["1"], "30": ["20"]}
    assert {taxa.resolve(name) for name in ("Aus bus", "31", 30, "NCBITaxon:30")} == {"30"}
    assert (taxa.synonyms("30"), taxa.category("30")) == (("bee",), "species")


def test_a_changed_file_beside_the_source_is_read_anew(taxdump):
    assert ontosim.load(taxdump / "nodes.dmp").label("20") == "20"
    (taxdump / "names.dmp").write_text(dump("20,Aus,,scientific name"))
    assert ontosim.load(taxdump / "nodes.dmp").label("20") == "Aus"


def test_a_cut_off_taxdump_is_refused(taxdump, write):
    with open(shutil.make_archive(taxdump, "gztar", taxdump), "rb") as archive:
        cut_archive = write("cut.tar.gz", archive.read()[:-60])
    cut_file = write("cut.dmp", (taxdump / "nodes.dmp").read_text()[:-8])
    for path in (cut_archive, cut_file):
        with pytest.raises(FileError, match="cut off"):
            ontosim.load(path)


def rf2(headings, *rows):
    lines = [f"id,effectiveTime,active,moduleId,{headings}", *rows]
    return "".join(line.replace(",", "\t") + "\r\n" for line in lines)


LINKS = "sourceId,destinationId,relationshipGroup,typeId,characteristicTypeId,modifierId"
IS_A = "0,116680003,7,7"
RF2 = {
    "Terminology/sct2_Relationship_Snapshot_INT_20200131.txt": rf2(
        LINKS,
        f"1,20200131,1,7,200,100,{IS_A}",
        f"2,20200131,1,7,300,100,{IS_A}",
        f"3,20200131,0,7,300,200,{IS_A}",
        "4,20200131,1,7,200,300,0,300,7,7",
    ),
    "Terminology/sct2_StatedRelationship_Snapshot_INT_20200131.txt": rf2(
        LINKS, f"5,20200131,1,7,200,300,{IS_A}"
    ),
    "Terminology/sct2_Concept_Snapshot_INT_20200131.txt": rf2(
        "definitionStatusId", *(f"{n}00,20200131,{int(n < 4)},7,7" for n in (1, 2, 3, 4))
    ),
    "Terminology/sct2_Description_Snapshot-en_INT_20200131.txt": rf2(
        "conceptId,languageCode,typeId,term,caseSignificanceId",
        '1,20200131,1,7,200,en,900000000000013009,"Odd ailment,7',
        "2,20200131,1,7,200,en,900000000000003001,Ailment (mild) (disorder),7",
        "3,20200131,0,7,200,en,900000000000003001,Aa (disorder),7",
        "4,20200131,1,7,300,en,900000000000003001,Part of (attribute),7",
    ),
    "Refset/Content/der2_cRefset_AssociationSnapshot_INT_20200131.txt": rf2(
        "refsetId,referencedComponentId,targetComponentId",
        "a,20200131,1,7,900000000000527005,400,200",
    ),
}


@pytest.mark.parametrize("form", ["folder", "file", "zip"])
def test_snomed(tmp_path, form):
    release = tmp_path / "SnomedCT"
    for name, text in RF2.items():
        (release / "Snapshot" / name).parent.mkdir(parents=True, exist_ok=True)
        (release / "Snapshot" / name).write_text(text, newline="")
    given = release if form == "folder" else release / "Snapshot" / next(iter(RF2))
    snomed = ontosim.load(shutil.make_archive(release, "zip", release) if form == "zip" else given)
    assert hierarchy(snomed) == {"100": [], "200": ["100"], "300": ["100"]}
    assert (snomed.label("SCTID:200"), snomed.category("400")) == ("Ailment (mild)", "disorder")
    assert snomed.synonyms("200 |Ailment|") == ("Ailment (mild) (disorder)", '"Odd ailment')
    assert (snomed.related("200", "part_of"), snomed.release) == (("300",), "2020-01-31")


def test_rf2_files_that_are_named_apart_or_read_by_pandas(write):
    relationships, _, _, descriptions, _ = RF2.values()
    gone = "5\t20200131\t1\t7\t400\ten\t900000000000013009\tGone\t7\r\n"
    links, names = write("links.txt", relationships), write("names.txt", descriptions + gone)
    snomed = ontosim.load([links, names])
    assert hierarchy(snomed) == {"100": [], "200": ["100"], "300": ["100"]}
    assert snomed.resolve("Ailment (mild) (disorder)") == "200"
    assert hierarchy(ontosim.load(pandas.read_csv(links, sep="\t"))) == hierarchy(snomed)


def test_of_a_full_rf2_file_only_the_newest_rows_count(write):
    rows = ("1,20200131,0,7,300,100", "1,20100131,1,7,300,100", "2,20200131,1,7,300,200")
    text = rf2(LINKS, *(f"{row},{IS_A}" for row in rows))
    assert hierarchy(ontosim.load(write("full.txt", text))) == {"200": [], "300": ["200"]}
    with pytest.raises(FileError, match="Use the Snapshot"):
        ontosim.load(write("sct2_Relationship_Delta_INT_20200131.txt", text))
