"""What the workers share. For a token: python desk_store.py kim customer"""

import json
import secrets
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from callnext import Session

LOCK_SECONDS = 60  # longer than any turn, so only a dead worker's lock ends
TABLES = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS users (digest PRIMARY KEY, name, role);
CREATE TABLE IF NOT EXISTS locks (key PRIMARY KEY, until);
CREATE TABLE IF NOT EXISTS sessions (key PRIMARY KEY, pending, data);
CREATE TABLE IF NOT EXISTS refunds (code PRIMARY KEY, amount);
"""
LOCK = """INSERT INTO locks VALUES (?, ?)
ON CONFLICT (key) DO UPDATE SET until = excluded.until WHERE until < ?"""
UNLOCK = "DELETE FROM locks WHERE key = ? AND until = ?"

Key = tuple[str, str]  # the customer, and her name for the conversation


class Busy(Exception):
    """The conversation cannot take a request now."""


class Store:
    def __init__(self, path: str = "desk.db") -> None:
        self.db = sqlite3.connect(path, check_same_thread=False)
        self.db.executescript(TABLES)

    @contextmanager
    def open(self, key: Key) -> Iterator[Session]:
        """Lock and load a session. However the block ends, save and unlock."""
        lock = (json.dumps(key), time.time() + LOCK_SECONDS)
        with self.db:  # a transaction
            if not self.db.execute(LOCK, (*lock, time.time())).rowcount:
                raise Busy
            session = self.read(key)
        try:
            yield session
        finally:
            with self.db:
                if not self.db.execute(UNLOCK, lock).rowcount:
                    raise TimeoutError("Another request took over the lock.")
                self.write(key, session)

    def read(self, key: Key) -> Session:
        query = "SELECT data FROM sessions WHERE key = ?"
        row = self.db.execute(query, [json.dumps(key)]).fetchone()
        return Session.from_dict(json.loads(row[0])) if row else Session()

    def write(self, key: Key, session: Session) -> None:
        data = session.to_dict()
        row = [json.dumps(each) for each in (key, data["pending"], data)]
        self.db.execute("REPLACE INTO sessions VALUES (?, ?, ?)", row)

    def waiting(self) -> list[dict[str, object]]:
        query = "SELECT key, pending FROM sessions WHERE pending != '[]'"
        return [
            {"session": json.loads(key), "calls": json.loads(calls)}
            for key, calls in self.db.execute(query)
        ]

    def pay(self, code: str, amount: int) -> bool:
        """Stands for a payment provider. `code` is the idempotency key."""
        query = "INSERT OR IGNORE INTO refunds VALUES (?, ?)"
        with self.db:
            return self.db.execute(query, (code, amount)).rowcount == 1

    def new_token(self, name: str, role: str) -> str:
        token = secrets.token_urlsafe(32)
        row = (sha256(token.encode()).digest(), name, role)
        with self.db:
            self.db.execute("INSERT INTO users VALUES (?, ?, ?)", row)
        return token

    def user(self, token: str) -> tuple[str, str]:
        query = "SELECT name, role FROM users WHERE digest = ?"
        digest = sha256(token.encode()).digest()
        return self.db.execute(query, [digest]).fetchone() or ("", "")


if __name__ == "__main__":
    print(Store().new_token(*sys.argv[1:]))
