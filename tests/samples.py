"""One small invented ontology in each format."""

import json

PURL = "http://purl.obolibrary.org/obo/"
IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

OBO = """format-version: 1.2
data-version: ex/releases/2024-05-06
default-namespace: parts
import: absent/other.obo

[Term]
id: EX:1
name: place

[Term]
id: EX:2
name: café
alt_id: EX:20
def: "A \\"small\\" place." []
synonym: "bistro" EXACT []
is_a: EX:1 ! place

[Term]
id: EX:3
name: counter
relationship: BFO:0000050 EX:2

[Term]
id: EX:4
is_obsolete: true
replaced_by: EX:2

[Typedef]
id: BFO:0000050
"""


def _node(number, label, *values, **meta):
    values = [(f"{IN_OWL}hasOBONamespace", "parts"), *values]
    meta["basicPropertyValues"] = [{"pred": pred, "val": val} for pred, val in values]
    return {"id": f"{PURL}EX_{number}", "lbl": label, "type": "CLASS", "meta": meta}


_GRAPH = {
    "meta": {"version": f"{PURL}ex/releases/2024-05-06/ex.json"},
    "nodes": [
        _node(1, "place"),
        _node(
            2,
            "café",
            (f"{IN_OWL}hasAlternativeId", "EX:20"),
            definition={"val": 'A "small" place.'},
            synonyms=[{"val": "bistro"}],
        ),
        _node(3, "counter"),
        _node(4, "", (f"{PURL}IAO_0100001", "EX:2"), deprecated=True),
    ],
    "edges": [
        {"sub": f"{PURL}EX_2", "pred": "is_a", "obj": f"{PURL}EX_1"},
        {"sub": f"{PURL}EX_3", "pred": f"{PURL}BFO_0000050", "obj": f"{PURL}EX_2"},
    ],
}
OBOGRAPH = json.dumps({"graphs": [_GRAPH]})

OWL = f"""<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:o="{IN_OWL}"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:obo="{PURL}"
  xmlns:owl="http://www.w3.org/2002/07/owl#">
<owl:Ontology rdf:about="{PURL}ex.owl">
  <owl:versionInfo>2024-05-06</owl:versionInfo><o:default-namespace>parts</o:default-namespace>
  <owl:imports rdf:resource="absent/other.owl"/>
</owl:Ontology>
<owl:Class rdf:about="{PURL}EX_1"><rdfs:label>place</rdfs:label></owl:Class>
<owl:Class rdf:about="{PURL}EX_2">
  <rdfs:label>café</rdfs:label><o:hasExactSynonym>bistro</o:hasExactSynonym>
  <obo:IAO_0000115>A "small" place.</obo:IAO_0000115><o:hasAlternativeId>EX:20</o:hasAlternativeId>
  <rdfs:subClassOf rdf:resource="{PURL}EX_1"/>
</owl:Class>
<owl:Class rdf:about="{PURL}EX_3"><rdfs:subClassOf><owl:Restriction>
  <owl:onProperty rdf:resource="{PURL}BFO_0000050"/>
  <owl:someValuesFrom rdf:resource="{PURL}EX_2"/>
</owl:Restriction></rdfs:subClassOf></owl:Class>
<owl:Class rdf:about="{PURL}EX_4">
  <owl:deprecated>true</owl:deprecated><obo:IAO_0100001 rdf:resource="{PURL}EX_2"/>
</owl:Class>
</rdf:RDF>
"""

SKOS = """@prefix ex: <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
ex:water a skos:Concept ; skos:prefLabel "water"@en, "Wasser"@de ; skos:narrower ex:river .
ex:river a skos:Concept ; skos:prefLabel "river"@en-GB, "Fluss"@de ; skos:altLabel "stream"@en .
ex:brook a skos:Concept ; skos:broader ex:river ; xl:prefLabel [ xl:literalForm "brook"@en ] .
"""

JSON_LD = {
    "@context": {"skos": "http://www.w3.org/2004/02/skos/core#"},
    "@graph": [
        {"@id": "x:a", "@type": "skos:Concept"},
        {"@id": "x:b", "@type": "skos:Concept", "skos:broader": {"@id": "x:a"}},
    ],
}

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource><Lexicon id="ex" version="1">
<LexicalEntry id="place"><Lemma writtenForm="place" partOfSpeech="n"/>
  <Sense id="ex-place__1.03.00.." synset="s1"><Count>7</Count></Sense><Sense id="p2" synset="s3"/>
</LexicalEntry>
<LexicalEntry id="cafe"><Lemma writtenForm="café" partOfSpeech="n"/><Sense id="c" synset="s2"/>
</LexicalEntry>
<Synset id="s1" partOfSpeech="n"><SynsetRelation relType="hyponym" target="s3"/></Synset>
<Synset id="s2" partOfSpeech="n"><SynsetRelation relType="hypernym" target="s1"/></Synset>
<Synset id="s3" partOfSpeech="n"><Definition>a seat</Definition></Synset>
</Lexicon></LexicalResource>
"""

GAF = "!gaf-version: 2.2\n" + "".join(
    f"{db}\t{id}\t{symbol}\t{qualifier}\t{term}\tREF:1\t{code}\t\tP\t\t\tprotein\ttaxon:{taxon}"
    "\t20240101\tEX\t\t\n"
    for db, id, symbol, qualifier, term, code, taxon in [
        ("DB", "P1", "NA", "involved_in", "GO:0006915", "IDA", "1"),
        ("DB", "P1", "NA", "involved_in", "GO:0006281", "IEA", "1|taxon:9"),
        ("DB", "P2", "TWIN", "involved_in", "GO:0006917", "IMP", "1"),
        ("DB", "P2", "TWIN", "NOT|involved_in", "GO:0006260", "IMP", "1"),
        ("DB", "P3", "TWIN", "involved_in", "GO:0008150", "ND", "1"),
    ]
)


def wordnet_files():
    """A database of two nouns, with no ``lexnames``, as Debian ships it."""
    bird = "00000000 05 n 01 bird 0 000 | a flier\n"
    goose = f"{len(bird):08d}"
    files = {f"{kind}.{part}": "" for kind in ("data", "index") for part in ("verb", "adj", "adv")}
    return files | {
        "data.noun": f'{bird}{goose} 05 n 01 goose 0 001 @ 00000000 n 0000 | a honker; "fat"\n',
        "index.noun": f"bird n 1 0 1 0 00000000\ngoose n 1 1 @ 1 1 {goose}\n",
        "noun.exc": "geese goose\n",
        "cntlist.rev": "goose%1:05:00:: 1 3\n",
    }
