"""Rough vectors of texts, at almost no cost: the sum of their word pieces' static vectors."""

import string
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from alignprompt.models.piece_table import PieceTable
from alignprompt.models.vectors import Vectors, unit_rows

PieceFinder = Callable[[list[str]], list[list[int]]]
"""Gives the numbers of each word's pieces."""

# Words end at punctuation too, or nearly every chemical name would be a word of its own, to be tokenized.
_PUNCTUATION_TO_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
# This keeps the tokenizer's results, and other temporary copies, to a few megabytes.
_ROWS_A_BLOCK = 8_192


def sketch_texts(texts: Sequence[str], find_pieces: PieceFinder, table: PieceTable) -> Vectors:
    """Return a unit vector a text, or zeros for one with no known word. Each distinct word is tokenized once."""
    word_numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
    words_by_text = _incidence(map(word_numbers.__getitem__, _words(text)) for text in texts)
    word_vectors = _word_vectors([word.decode() for word in word_numbers], find_pieces, table)
    sketches = np.empty((len(texts), table.shape[1]), dtype=np.float32)
    for start in range(0, len(texts), _ROWS_A_BLOCK):
        block = slice(start, start + _ROWS_A_BLOCK)
        sketches[block] = unit_rows(words_by_text[block] @ word_vectors)
    return sketches


def _words(text: str) -> list[bytes]:
    """Cut a text into words, in UTF-8, since bytes are translated faster than strings.

    >>> _words("2-amino acid (human)")
    [b'2', b'amino', b'acid', b'human']
    """
    return text.encode(errors="replace").translate(_PUNCTUATION_TO_SPACES).split()


def _word_vectors(words: list[str], find_pieces: PieceFinder, table: PieceTable) -> Vectors:
    vectors = np.empty((len(words), table.shape[1]), dtype=np.float32)
    for start in range(0, len(words), _ROWS_A_BLOCK):
        block = slice(start, start + _ROWS_A_BLOCK)
        pieces_by_word = _incidence(find_pieces(words[block]))
        # Only the rows in use are read from the table, and widened.
        pieces, places = np.unique(pieces_by_word.indices, return_inverse=True)
        shape = (pieces_by_word.shape[0], len(pieces))
        places_by_word = sparse.csr_array((pieces_by_word.data, places, pieces_by_word.indptr), shape=shape)
        vectors[block] = places_by_word @ table[pieces].astype(np.float32)
    return vectors


def _incidence(rows: Iterable[Iterable[int]]) -> sparse.csr_array:
    """Return a matrix with a 1 for each listed column.

    A row keeps its own order, so a sum over it is rounded alike whatever the other rows hold.
    """
    columns, ends = array("i"), array("i", [0])
    for row in rows:
        columns.extend(row)
        ends.append(len(columns))
    column_numbers = np.asarray(columns)
    shape = (len(ends) - 1, column_numbers.max(initial=-1) + 1)
    return sparse.csr_array((np.ones(len(columns), dtype=np.float32), column_numbers, np.asarray(ends)), shape=shape)
