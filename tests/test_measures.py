"""All 73 measures: against simona where it follows the published definition, and against plain formulas elsewhere."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alignprompt import Similarity
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.ontology import Ontology
from alignprompt.similarity.information import INFORMATION
from alignprompt.similarity.measures import GROUP_MEASURES, TERM_MEASURES

TERMS = [name for name, method in TERM_MEASURES.items() if method.simona]
LONGEST = {"distance": "longest"}
OTHER_WEIGHTS = {"weights": {"is_a": 0.7, "part_of": 0.5}}


@pytest.fixture(scope="module")
def simona(data):
    folder = data / "similarity/simona-values"

    def joined(*names):
        table = pd.concat([pd.read_csv(folder / f"{name}.tsv", sep="\t") for name in names], axis="columns")
        return table.loc[:, ~table.columns.duplicated()]

    return {
        "engine": Similarity(folder / "edges.tsv", folder / "annotations.tsv"),
        "groups": folder / "groups.tsv",
        "terms": joined("ic", "ic_variants", "term_stats").set_index("term"),
        "pairs": joined("term_sim", "term_sim_variants", "pair_stats", "pair_flags"),
        "group pairs": joined("group_sim", "group_sim_variants"),
    }


def assert_close(ours, theirs, least=0.75):
    """Compare wherever the other side has a value, which must be most places."""
    ours, theirs = np.asarray(ours, dtype=float), np.asarray(theirs, dtype=float)
    given = ~np.isnan(theirs)
    assert given.mean() >= least
    np.testing.assert_allclose(ours[given], theirs[given], rtol=1e-9, atol=1e-9)


def test_all_of_simonas_measures_are_listed(simona):
    for family, table, count in (
        (INFORMATION, "terms", 11),
        (TERM_MEASURES, "pairs", 34),
        (GROUP_MEASURES, "group pairs", 28),
    ):
        names = {method.simona for method in family.values()} - {""}
        assert len(names) == count
        assert names <= set(simona[table])


@pytest.mark.parametrize(
    ("name", "options", "variant"),
    [(name, {}, "") for name in INFORMATION if name != "sanchez"]
    + [
        ("annotation", {"count": "sum"}, "|uniquify=FALSE"),
        ("meng", {"corrected": True}, "|correct=TRUE"),
        ("wang", OTHER_WEIGHTS, "|is_a=0.7,part_of=0.5"),
    ],
)
def test_information_content_equals_simonas(simona, name, options, variant):
    theirs = simona["terms"][INFORMATION[name].simona + variant]
    ours = simona["engine"].ic(name, theirs.index.tolist(), **options)
    assert_close(ours, theirs)
    assert ours.isna().tolist() == theirs.isna().tolist()


def test_information_content_as_published(simona):
    stats, engine = simona["terms"], simona["engine"]
    leaves, ids = stats["n_leaves"] * (stats["height"] > 0), stats.index.tolist()
    assert_close(engine.ic("sanchez", ids), -np.log((leaves / (stats["n_ancestors"] + 1) + 1) / (leaves.max() + 1)))
    depth = np.log(stats["depth"] + 1)
    assert_close(engine.ic("zhou", ids, root_depth=1), (stats["IC_Seco_2004"] + depth / depth.max()) / 2)


BY_DISTANCE = ("rada", "resnik-edge", "leacock", "al-mubaid")
CORRECTED = ("universal", "xgrasm", "slimani", "shenoy", "li", "rss", "hrss", "shen", "ssdd")


@pytest.mark.parametrize(
    ("name", "options", "variant"),
    [(name, {}, "") for name in TERMS if name not in BY_DISTANCE + CORRECTED]
    + [(name, {}, "|distance=shortest") for name in BY_DISTANCE]
    + [(name, LONGEST, "") for name in BY_DISTANCE]
    + [
        ("resnik", {"norm": ours}, f"|norm={theirs}")
        for ours, theirs in [("uniform", "Nunif"), ("universal", "Nunivers"), ("none", "none")]
    ]
    + [("jiang", {"norm": norm}, f"|norm={norm}") for norm in ("Couto", "Lin", "Garla", "log-Lin", "Rada")]
    + [(name, {"ic": ic}, f"|IC={ic}") for name in ("lin", "relevance") for ic in ("IC_offspring", "IC_Seco_2004")]
    + [
        ("zhong", {"via_lca": False}, "|depth_via_LCA=FALSE"),
        ("wang", OTHER_WEIGHTS, "|is_a=0.7,part_of=0.5"),
    ],
)
def test_term_measures_equal_simonas(simona, name, options, variant):
    ours = simona["engine"].terms(name, **options).pairs(simona["pairs"])["value"]
    assert_close(ours, simona["pairs"][TERM_MEASURES[name].simona + variant])


@pytest.mark.parametrize("name", ["shen", "ssdd"])
def test_path_sums_equal_simonas_where_no_tie_decides(simona, name):
    table, theirs = simona["pairs"], TERM_MEASURES[name].simona
    ours = simona["engine"].terms(name).pairs(table)["value"]
    assert_close(ours, table[theirs].where(table[f"tie_{theirs}"] == 0), least=0.6)
    # Ties among longest paths are not flagged. We take the least sum, so ours can then only be higher.
    gaps = simona["engine"].terms(name, **LONGEST).pairs(table)["value"] - table[f"{theirs}|distance=longest"]
    gaps = gaps[table[f"tie_{theirs}"] == 0].dropna()
    assert gaps.min() > -1e-9
    assert (gaps < 1e-9).mean() > 0.9


def test_corrected_term_measures_equal_their_plain_formulas(simona):
    engine, table, stats = simona["engine"], simona["pairs"], simona["terms"]
    ic, hierarchy, deepest = stats["IC_annotation"], engine.hierarchy, stats["depth"].max()

    def gap(term):
        leaves = [other for other in [term, *hierarchy.descendants(term)] if stats["height"][other] == 0]
        return np.nan_to_num(ic[leaves].max() - ic[term])

    def longest(top, term):
        return 0 if top == term else max((1 + longest(top, up) for up in hierarchy.parents(term)), default=-math.inf)

    rows = []
    for pair in table.itertuples():
        a, b, k, d, m = pair.term1, pair.term2, pair.lca_depth, pair.dist_shortest, pair.mica_ic
        common = hierarchy.common_ancestors([a, b])
        lineal, informative = a in common or b in common, ic[common][ic[common] > 0]
        unevenness = 0 if lineal or not k else abs(longest(pair.lca, a) - longest(pair.lca, b))
        rows.append(
            {
                "universal": pair.Sim_universal / 2,
                "xgrasm": 2 * informative.mean() / (ic[a] + ic[b]) if len(informative) else 0 * (ic[a] + ic[b]),
                "slimani": pair.Sim_WP_1994 / (unevenness + 1),
                "shenoy": pair.Sim_WP_1994 * math.exp(0 if lineal else -d / deepest),
                "li": math.exp(-0.2 * d) * math.tanh(0.6 * k),
                "rss": k and deepest / (deepest + d) * k / (k + stats["height"][[a, b]].min()),
                "hrss": (m and m / (m + (gap(a) + gap(b)) / 2)) / (1 + ic[a] + ic[b] - 2 * m),
            }
        )
    for name, plain in pd.DataFrame(rows).items():
        assert_close(engine.terms(name).pairs(table)["value"], plain)


GROUP_VARIANTS = dict.fromkeys(("gic", "dic", "uic", "ui", "db", "ub", "nto", "cou", "cot", "ald"), "|closed")
GROUP_VARIANTS |= dict.fromkeys(("jaccard", "dice", "overlap", "kappa"), "|all_items")
GROUP_VARIANTS |= dict.fromkeys(("lp", "ye"), "|common_ancestors") | {
    "cho": "|annotated_only,closed",
    "aln": "|distance=shortest",
}


@pytest.mark.parametrize(
    ("name", "options", "variant"),
    [(name, {}, GROUP_VARIANTS.get(name, "")) for name in GROUP_MEASURES]
    + [("aln", LONGEST, "")]
    + [
        (name, {"term_method": term}, f"|term={term}")
        for name in ("bma", "abm")
        for term in ("Sim_Wang_2007", "Sim_Relevance_2006", "Sim_WP_1994")
    ],
)
def test_group_measures_equal_simonas(simona, name, options, variant):
    ours = simona["engine"].groups(name, simona["groups"], **options).pairs(simona["group pairs"])["value"]
    assert_close(ours, simona["group pairs"][GROUP_MEASURES[name].simona + variant], least=1)


def test_the_hierarchy_equals_simonas(simona):
    hierarchy, pairs, stats = simona["engine"].hierarchy, simona["pairs"], simona["terms"]
    ours = hierarchy.table().set_index("term").loc[stats.index, "depth":]
    assert (
        ours.to_numpy().tolist()
        == stats[["depth", "height", "n_ancestors", "n_descendants", "n_leaves"]].to_numpy().tolist()
    )
    between = hierarchy.between(pairs[["term1", "term2"]].to_numpy())
    assert (
        between[["lca", "longest", "shortest"]].to_numpy().tolist()
        == pairs[["lca", "dist_longest", "dist_shortest"]].to_numpy().tolist()
    )
    assert_close(pairs["mica_ic"], between["mica"].map(stats["IC_annotation"]))


@st.composite
def engines(draw):
    """Any graph of up to seven terms, with cycles, several roots and lone terms, and some annotations."""
    names = "abcdefg"[: draw(st.integers(1, 7))]
    some = st.lists(st.sampled_from(names), max_size=2)
    records = {
        name: EntityRecord(name, parents=draw(some), links=[("part_of", end) for end in draw(some)[:1]])
        for name in names
    }
    items = {f"item{number}": draw(some) + [names[0]] * (number == 0) for number in range(4)}
    return Similarity(Ontology.from_records(records, "drawn"), items)


def assert_lawful(comparison, ids, low=0, high=1):
    matrix = comparison.array(ids)
    defined = ~np.isnan(np.diag(matrix))
    assert defined.any()
    assert np.array_equal(~np.isnan(matrix), np.outer(defined, defined)), comparison.name
    assert low - 1e-12 <= np.nanmin(matrix) <= np.nanmax(matrix) <= high + 1e-12, comparison.name
    pairs = comparison.values(np.repeat(ids, len(ids)).tolist(), ids * len(ids)).reshape(matrix.shape)
    for same in (matrix.T, pairs, np.array([comparison.array([own], ids[::-1])[0, ::-1] for own in ids])):
        np.testing.assert_allclose(same, matrix, atol=1e-12, err_msg=comparison.name)


@settings(max_examples=20)
@given(engines())
def test_term_measures_are_symmetric_in_range_and_blind_to_the_rest_of_the_query(engine):
    for name in TERMS:
        assert_lawful(engine.terms(name), list(engine.ontology.ids), low=-(name == "kappa"))


@settings(max_examples=15)
@given(engines())
def test_group_measures_are_too(engine):
    for name in GROUP_MEASURES:
        assert_lawful(engine.groups(name), engine.annotations.items, -(name == "kappa"), 7 if name == "lp" else 1)


@settings(max_examples=20)
@given(engines())
def test_any_information_content_serves_any_measure(engine):
    for ic in INFORMATION:
        assert np.isfinite(engine.ic(ic, ["a"])).all(), ic
        for name in ("resnik", "hrss", "eisi"):
            assert np.isfinite(engine.terms(name, ic=ic)("a", "a")), (ic, name)
