"""The same annotations in many formats."""

from samples import GAF

DEATH, REPAIR = "GO:0006915", "GO:0006281"
GENES = {"P1": (REPAIR, DEATH), "P2": (DEATH,)}
ROWS = [("P1", "", DEATH), ("P1", "", REPAIR), ("P2", "", DEATH), ("P2", "NOT", REPAIR)]


def lines(template, header=""):
    return header + "".join(template.format(*row) + "\n" for row in ROWS)


FORMATS = {
    "gaf 2.2": GAF,
    "gaf 1.0": lines("DB\t{}\tS\t{}\t{}\tR:1\tIDA\t\tP\t\t\tgene\ttaxon:1\t20240101\tEX"),
    "gaf through a spreadsheet": GAF.replace("\t", ";").replace("2.2\n", "2.2;;;\r\n"),
    "gpad 1.1": lines(
        "DB\t{}\t{}|enables\t{}\tR:1\tECO:0000314\t\t\t2024\tEX", "!gpa-version: 1.1\n"
    ),
    "gpad 2.0": lines(
        "DB:{}\t{}\tRO:1\t{}\tR:1\tECO:0000314\t\t\t2024\tEX\t\t", "!gpad-version: 2.0\n"
    ),
    "gene2go": lines(
        "1\t{0}\t{2}\tIDA\t{1} enables\tname\t-\tProcess",
        "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n",
    ),
    "hpoa": lines(
        "{}\tname\t{}\t{}\tPCS\t1/2",
        "#version: 1\ndatabase_id\tdisease_name\tqualifier\thpo_id\tevidence\tfrequency\n",
    )
    + f"P2\tname\t\t{REPAIR}\tPCS\t0/5\n",
    "a row for each term": lines("{0},{2},{1}", "Gene,GO term,Qualifier\n"),
    "no header": lines("{0}\t{2}\t{1}"),
    "several in a cell": f"P1\t{DEATH}; {REPAIR}\nP2\t{DEATH}\n",
    "commas between cells, semicolons within": f"P1,{DEATH};{REPAIR}\nP2,{DEATH}\n",
    "semicolons between cells, commas within": f"P1;{DEATH},{REPAIR}\nP2;{DEATH}\n",
    "several cells": f"P1,{DEATH},{REPAIR}\nP2,{DEATH}\n",
    "terms first": f"{DEATH}\tP1\n{REPAIR}\tP1\n{DEATH}\tP2\n",
    "labels with ids": f"Entry\tGO\nP1\tdeath [{DEATH}]; a, b [{REPAIR}]\nP2\tdeath [{DEATH}]\n",
}
