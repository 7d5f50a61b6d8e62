"""What people write above a column of concepts or of entities. Ids come before names."""

CONCEPT_HEADINGS = (
    "term id, go id, hpo id, concept id, go acc, go accession, go term accession, go term id, "
    "hpo term id, id, term, go, go term, hpo, hpo term, concept, synset, class, terms, go ids, "
    "go terms, hpo ids, hpo terms, concepts, phenotype, phenotypes"
).split(", ")

ENTITY_HEADINGS = (
    "entity, entity id, gene id, gene stable id, ensembl gene id, entrez id, entrez gene id, "
    "entrez, ncbi gene id, db object id, gene product id, locus tag, locus id, locus, gene, "
    "protein id, protein, entry, uniprot, uniprot id, accession, patient id, patient, disease id, "
    "disease, database id, item, genes, transcript id, transcript, seq name, seq id, sequence id, "
    "sequence name, query, query id, orf, symbol, gene symbol, hgnc symbol, gene name"
).split(", ")
