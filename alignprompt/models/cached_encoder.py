"""An encoder that embeds no text twice, from one run to the next."""

import hashlib
import platform
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np

from alignprompt.models.converted import CONVERSION_VERSION
from alignprompt.models.hub import revision
from alignprompt.models.pooling import ACTIVATIONS, Dense
from alignprompt.models.recipes import Recipe
from alignprompt.models.vectors import MAX_TEXT_TOKENS, Encoder, Vectors
from alignprompt.storage.vector_cache import VectorCache

# Raise this with any change to our code that changes a vector, even in its last bit.
_ENCODING_VERSION = 1
# An interrupted run loses at most some seconds of work, and no write keeps another run waiting long.
_TEXTS_A_WRITE = 10_000
# At 128 bits, no two texts share a key by chance.
_KEY_BYTES = 16


class CachedEncoder:
    """Keeps an encoder's vectors on disk. A text's vector must not depend on the other texts in a call."""

    def __init__(self, encoder: Encoder, identity: bytes, cache: VectorCache | None = None) -> None:
        self.encoder = encoder
        self._identity = identity
        self._cache = cache or VectorCache()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a row a text."""
        if len(texts) == 0:
            return self.encode([""])[:0]  # Only a vector shows how wide the rows are.
        keys = [self._key(text) for text in texts]
        text_by_key = dict(zip(keys, texts, strict=True))
        vectors = self._cache.get(list(text_by_key))
        missing = [key for key in text_by_key if key not in vectors]
        for start in range(0, len(missing), _TEXTS_A_WRITE):
            some = missing[start : start + _TEXTS_A_WRITE]
            rows = self.encoder.encode([text_by_key[key] for key in some])
            fresh = {key: row.tobytes() for key, row in zip(some, rows, strict=True)}
            self._cache.put(fresh)
            vectors.update(fresh)
        content = bytearray().join(vectors[key] for key in keys)
        return np.frombuffer(content, dtype=np.float32).reshape(len(texts), -1)

    def sketch(self, texts: Sequence[str]) -> Vectors:
        """Return a rough row a text. To make it is quicker than to look it up."""
        return self.encoder.sketch(texts)

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(self._identity + text.encode(errors="surrogatepass"), digest_size=_KEY_BYTES).digest()


def encoder_identity(folder: Path, recipe: Recipe) -> bytes:
    """Return a digest of all but the text that decides a vector's bits on the fast path."""
    # Two local folders can have files of the same names, sizes and times.
    model = (str(folder.resolve()), revision(folder))
    layers = [_layer_identity(layer) for layer in recipe.pooling.layers]
    usage = (recipe.prefix, recipe.pools_prefix, recipe.lowercase, recipe.pooling.modes, layers, MAX_TEXT_TOKENS)
    code = (_ENCODING_VERSION, CONVERSION_VERSION, version("ctranslate2"), np.__version__)
    # Machines that share a home folder may round differently.
    processor = (platform.machine(), np.show_config(mode="dicts").get("SIMD Extensions"))
    return hashlib.sha256(repr((model, usage, code, processor)).encode()).digest()


def _layer_identity(layer: Callable[[Vectors], Vectors]) -> str:
    if not isinstance(layer, Dense):
        return layer.__name__
    activation = next(name for name, function in ACTIVATIONS.items() if function is layer.activation)
    weights = hashlib.sha256(layer.weight.tobytes() + np.asarray(layer.bias).tobytes())
    return f"{activation} {weights.hexdigest()}"
