"""Ids and credentials. The database keeps only a credential's hash."""

import hashlib
import secrets


def new_id(size: int = 8) -> str:
    return secrets.token_hex(size)


def new_token() -> str:
    return secrets.token_hex(16)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
