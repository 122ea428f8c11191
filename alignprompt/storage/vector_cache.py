"""The SQLite file that keeps encoders' vectors. They can be made again, so no fault in it stops a run."""

import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from alignprompt.storage.locations import cache_folder

FORMAT_VERSION = 1
MAX_BYTES = 500_000_000
"""Room for about 300,000 vectors of 384 dimensions, which is more than the largest ontologies have labels."""

# Another run holds the file for a fraction of a second. After this long, embedding again is likely to be quicker.
_WAIT_SECONDS = 3
# Uses are dated to the hour, so that a run that soon follows another writes nothing.
_SECONDS_A_PERIOD = 3_600
# Older builds of SQLite take 999 parameters.
_KEYS_A_QUERY = 900
# Each round of eviction drops this share, so that a full cache does not evict at every write.
_EVICTED_SHARE = 0.1
_SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
# Large pages waste less room around vectors. Checksums catch what a power cut does, so writes are not synced.
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, used INTEGER, checksum INTEGER, vector BLOB);
CREATE INDEX IF NOT EXISTS by_use ON vectors (used);
"""

_log = logging.getLogger(__name__)


class VectorCache:
    """Vectors, as bytes, by key. The least recently used make room for new ones, and processes may share the file."""

    def __init__(self, path: Path | None = None, max_bytes: int = MAX_BYTES) -> None:
        # With the format in the name, two versions of the program leave each other's file alone.
        self.path = path or cache_folder() / f"vectors-{FORMAT_VERSION}.sqlite"
        self._max_bytes = max_bytes

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Return the intact vectors that are stored under any of the keys, and note that they were used."""
        found, now = {}, _period()
        with self._faults_ignored(), self._connect() as database:
            last_used_earlier = []
            for key, used, checksum, vector in _rows(database, keys):
                if key and vector and checksum == _checksum(key, vector):
                    found[key] = vector
                    if used != now:
                        last_used_earlier.append((now, key))
            database.executemany("UPDATE vectors SET used = ? WHERE key = ?", last_used_earlier)
            database.commit()
        return found

    def put(self, vectors: Mapping[bytes, bytes]) -> None:
        """Store vectors, if that can be done."""
        now = _period()
        rows = ((key, now, _checksum(key, vector), vector) for key, vector in vectors.items())
        with self._faults_ignored(), self._connect() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)
            _evict(database, self._max_bytes)
            database.commit()

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as database:
            database.executescript(_SCHEMA)
            yield database

    @contextmanager
    def _faults_ignored(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            _log.debug("%s: the vector cache cannot be used: %s", self.path, error)
            if _shows_damage(error):
                with suppress(OSError):
                    self.path.unlink()


def _shows_damage(error: Exception) -> bool:
    """Tell a damaged file from one that is busy, read-only or on a full disk."""
    if isinstance(error, UnicodeDecodeError):  # SQLite's message quotes a garbled schema.
        return True
    return getattr(error, "sqlite_errorname", "").startswith(_SIGNS_OF_DAMAGE)


def _rows(database: sqlite3.Connection, keys: Sequence[bytes]) -> Iterator[tuple[bytes, int, int, bytes]]:
    # Damage can change a value's type.
    columns = "CAST(key AS BLOB), CAST(used AS INTEGER), CAST(checksum AS INTEGER), CAST(vector AS BLOB)"
    for start in range(0, len(keys), _KEYS_A_QUERY):
        some = keys[start : start + _KEYS_A_QUERY]
        yield from database.execute(f"SELECT {columns} FROM vectors WHERE key IN ({','.join('?' * len(some))})", some)


def _evict(database: sqlite3.Connection, max_bytes: int) -> None:
    while _bytes_in_use(database) > max_bytes:
        (count,) = database.execute("SELECT count(*) FROM vectors").fetchone()
        oldest = "SELECT rowid FROM vectors ORDER BY used, rowid LIMIT ?"
        deletion = database.execute(f"DELETE FROM vectors WHERE rowid IN ({oldest})", [int(count * _EVICTED_SHARE) + 1])
        if deletion.rowcount == 0:
            return


def _bytes_in_use(database: sqlite3.Connection) -> int:
    query = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count"
    (size,) = database.execute(f"{query}, pragma_page_size").fetchone()
    return size


def _checksum(key: bytes, vector: bytes) -> int:
    """The key counts too, so that a sound vector under another's key is caught."""
    return zlib.crc32(vector, zlib.crc32(key))


def _period() -> int:
    return int(time.time() // _SECONDS_A_PERIOD)
