"""The labelled documents that the classifiers learn from."""

import io
import json
import zlib
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer

from grader.authoring import dataset


class Documents(NamedTuple):
    texts: list[str]
    labels: np.ndarray  # positions in Topics.classes


class Topics(NamedTuple):
    classes: list[str]
    train: Documents
    val: Documents
    test: Documents
    query: str  # something to search for


def stable_hash(value: object) -> int:
    """Stands in for a shuffle, and is the same in every version of every library."""
    return zlib.crc32(str(value).encode())


def review_table(parquet: bytes) -> pd.DataFrame:
    """No product is in two splits, so a model cannot score by recognising one."""
    table = pd.read_parquet(io.BytesIO(parquet)).rename(columns={"Department Name": "label"})
    table = table[table["label"].isin(["Tops", "Dresses", "Bottoms", "Jackets"])]
    table = table.dropna(subset="Review Text").drop_duplicates("Review Text")
    table = table.groupby("Clothing ID").head(100)
    # Dealing out each department's products, largest first, gives the splits like shares.
    sizes = table.groupby(["label", "Clothing ID"]).size().to_dict()
    products = [
        product for _, product in sorted(sizes, key=lambda key: (key[0], -sizes[key], key[1]))
    ]
    deal = "train train test train train val train train test train".split()
    split_of = {product: deal[i % len(deal)] for i, product in enumerate(products)}
    return table.assign(
        text=table["Title"].fillna("") + "\n" + table["Review Text"],
        split=table["Clothing ID"].map(split_of),
    )


def read_table(name: str, content: bytes) -> pd.DataFrame:
    """The reviews, arXiv Topics or a course's own documents, as text, label and split."""
    if ".parquet" in name:
        return review_table(content)
    if name.endswith(".json"):
        return pd.DataFrame(json.loads(content), columns=["text", "label", "split"])
    papers = pd.read_csv(io.BytesIO(content), compression="gzip", keep_default_na=False)
    return papers.assign(text=papers["title"] + "\n" + papers["abstract"], label=papers["category"])


@cache
def load_topics() -> Topics:
    """The documents of each split, in a fixed shuffled order."""
    [(file, content)] = dataset("reviews").files().items()
    table = read_table(file, content)
    table = table.sort_values("text", key=lambda texts: texts.map(stable_hash), kind="stable")
    classes = sorted(set(table["label"]))
    train, val, test = (
        Documents(list(part["text"]), np.array([classes.index(name) for name in part["label"]]))
        for part in (table[table["split"] == split] for split in ("train", "val", "test"))
    )
    query = (
        "warm coat for the winter" if ".parquet" in file else " ".join(test.texts[0].split()[:6])
    )
    return Topics(classes, train, val, test, query)


@cache
def some_documents() -> tuple[csr_matrix]:
    """Few enough for a dense answer, and counted without any answer's help."""
    counts = CountVectorizer().fit_transform(load_topics().train.texts[:500])
    # Not `max_features`: which of the words that tie it keeps depends on the processor.
    commonest = np.argsort(-counts.sum(axis=0).A1, kind="stable")[:600]
    return (counts[:, np.sort(commonest)].sorted_indices(),)
