"""The commands that go from scores to answers: evaluate, reduce, cluster and coherence."""

from pathlib import Path
from typing import Annotated

from ontosim.analysis import clustering, evaluation, plotting, reduction, significance
from ontosim.cli.options import (
    Combine,
    Corpus,
    Loading,
    Params,
    Picture,
    Scoring,
    Texts,
    Threads,
    assignments,
    listed,
)
from ontosim.cli.output import Output
from ontosim.cli.parsing import Argument, Option
from ontosim.cli.scoring import Ids, listed_items
from ontosim.corpus.groups import read_members
from ontosim.corpus.requests import read_ids
from ontosim.errors import OntosimError, some
from ontosim.io.output import check_picture, check_writable
from ontosim.io.progress import note

Count = Annotated[int | None, Option("-k", "--k", help="Make at most this many groups.")]
Threshold = Annotated[
    float | None, Option(help="Join groups down to this similarity.  [default: 0.5]")
]
Method = Annotated[str, Option(help=f"The linkage: {', '.join(clustering.METHODS)}.")]


def evaluate(
    loading: Loading,
    ratings: Annotated[str, Argument(help="mc30, or a table of two ids and a rating.")],
    corpus: Corpus,
    output: Output,
    measures: Annotated[
        Texts, Option("--measure", "-m", help="Measures.  [default: six classic ones]")
    ] = None,
    providers: Annotated[Texts, Option("--ic", help="IC providers.  [default: seco]")] = None,
    param: Params = None,
    combine: Combine = None,
    plot: Picture = None,
) -> None:
    """Correlate measures with rated pairs of words, concepts or entities."""
    output.check()
    check_picture(plot)
    taxonomy = loading.load()
    annotations = corpus.read(taxonomy)
    results = evaluation.evaluate(
        taxonomy,
        ratings,
        listed(measures) or evaluation.MEASURES,
        ic=corpus.contents(taxonomy, listed(providers) or [], annotations),
        annotations=annotations,
        combine=combine,
        **assignments(param),
    )
    unscored = list(dict.fromkeys(" / ".join(pair) for r in results for pair in r.unscored))
    if unscored:
        note(
            "Not scored (%d of %d): %s",
            len(unscored),
            len(results.ratings.left),
            some(unscored, 200),
        )
    shared = {
        k: v for k, v in results[0].settings.items() if all(r.settings[k] == v for r in results)
    }
    settings = shared | {"ratings": results.ratings.name}
    output.table(
        results.columns(brief=output.for_people),
        settings | {"unscored": unscored} if output.as_json else settings,
    )
    if plot:
        plotting.plot(results, plot)


def reduce(
    loading: Loading,
    table: Annotated[
        str, Argument(help="Terms, with p-values or without, or - for standard input.")
    ],
    scoring: Scoring,
    corpus: Corpus,
    output: Output,
    threshold: Threshold = None,
    k: Count = None,
    method: Method = "average",
    p_column: Annotated[str | None, Option(help="The heading of the p-values to use.")] = None,
    plot: Picture = None,
) -> None:
    """Group similar terms and pick a representative of each group.

    Reads the tables of goatools, gseapy, g:Profiler and clusterProfiler. With -o NAME.html it
    writes a report with a heatmap, a map and the groups. Here --annotations serves only the IC.
    """
    page = output.path if Path(output.path or "").suffix.lower() in reduction.PAGES else None
    check_writable(page) if page else output.check()
    check_picture(plot)
    similarity, _ = scoring.of_concepts(loading, corpus)
    result = reduction.reduce(
        similarity, table, threshold=threshold, k=k, method=method, p_column=p_column
    )
    note("Terms: %d. Groups: %d.", len(result.matrix), len(result.groups))
    if lost := [result.terms.terms[row] for row in result.unknown]:
        note("Not usable, and listed last: %s", some(lost))
    if page:
        result.save(page)
    else:
        columns = result.columns()
        names = ("group", "id", "label", "score", "note") if output.for_people else columns
        output.table({name: columns[name] for name in names}, result.settings)
    if plot:
        plotting.plot(result, plot)


def cluster(
    loading: Loading,
    scoring: Scoring,
    corpus: Corpus,
    output: Output,
    items: Ids = None,
    threshold: Threshold = None,
    k: Count = None,
    method: Method = "average",
    workers: Threads = None,
    plot: Picture = None,
) -> None:
    """Cluster concepts, words or entities. Those with no concept get the cluster 0."""
    output.check()
    check_picture(plot)
    similarity, (ids,) = listed_items(scoring, scoring.similarity(loading, corpus), items)
    chosen = (
        similarity.universe.everything if ids is None else similarity.universe.select(ids, "raise")
    )
    usable = similarity.scorer().usable(chosen.items)
    kept = [name for name, good in zip(chosen.names, usable, strict=True) if good]
    matrix = similarity.matrix(kept, workers=workers)
    result = clustering.cluster(matrix, k=k, threshold=threshold, method=method)
    number = dict(zip(result.ids, result.labels.tolist(), strict=True))
    columns = {
        "id": chosen.names,
        "label": [similarity.label(name) for name in chosen.names],
        "cluster": [number.get(name, 0) for name in chosen.names],
    }
    output.table(columns, result.settings)
    if plot:
        plotting.plot(matrix, plot, labels=similarity)


def coherence(
    loading: Loading,
    scoring: Scoring,
    corpus: Corpus,
    output: Output,
    entities: Ids = None,
    samples: Annotated[int, Option(help="How many random sets to draw.")] = 1000,
    seed: Annotated[int, Option(help="For the random sets.")] = 0,
    correction: Annotated[str, Option(help="bh or bonferroni.")] = "bh",
    workers: Threads = None,
) -> None:
    """Test whether a list of genes, or each of several --groups, is more alike than chance."""
    output.check()
    if (entities is None) == (scoring.groups is None) or corpus.annotations is None:
        raise OntosimError("Give --annotations, and either a file of entities or --groups.")
    concepts, annotations = scoring.of_concepts(loading, corpus)
    assert annotations is not None
    similarity = concepts.over(annotations, scoring.combine)
    sets = (
        {Path(entities).name: read_ids(entities, annotations.knows)}
        if entities
        else read_members(scoring.groups, annotations)
    )
    results = significance.coherence(
        similarity, sets, samples=samples, seed=seed, correction=correction, workers=workers
    )
    columns = dict(zip(significance.Coherence._fields, zip(*results, strict=True), strict=True))
    random = {"samples": samples, "seed": seed, "correction": correction}
    output.table(columns, similarity.settings | random)


COMMANDS = [evaluate, reduce, cluster, coherence]
