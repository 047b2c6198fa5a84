"""Numbers and times as tools and spreadsheets spell them. Each function raises ValueError with the cause."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"})

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-]?)(\d{1,2}?):?(\d\d)?", re.IGNORECASE)
_CLOCK = re.compile(r"[T ,]+(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([AP]M)?\s*(\S*)$", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"(\d{1,4})([./-])(\d{1,2})\2(\d{1,4})\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def number(text: str) -> float | None:
    text = text.strip()
    if text in MISSING:
        return None
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{text[:40]!r} is not a number")
    return value


def count(text: str) -> float | None:
    """A number that is normally whole, so that a separator before three digits groups thousands."""
    if text.isdecimal() and len(text) < 16:
        return int(text)
    text = text.strip()
    if re.fullmatch(r"\d{1,3}([,.' \xa0\u202f]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    return number(text)


@lru_cache(maxsize=256)
def zone(text: str) -> tzinfo:
    text = text.strip()
    if text in MISSING or text.upper() in ("Z", "UTC", "GMT"):
        return UTC
    try:
        if match := _OFFSET.fullmatch(text):
            offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
            return timezone(-offset if match[1] == "-" else offset)
        return ZoneInfo(text)
    except (KeyError, ValueError, OSError) as error:
        raise ValueError(f"{text[:40]!r} is not a time zone; write it like -0500") from error


def day_comes_first(column: Iterable[str]) -> bool | None:
    """How a column's dates such as 01/02/2026 are meant, if any of them settles it."""
    for text in column:
        if (match := _NUMERIC_DATE.match(text.strip())) and len(match[1]) <= 2:
            if match[2] == "." or int(match[1]) > 12:
                return True
            if int(match[3]) > 12:
                return False
    return None


class _AmbiguousDateError(ValueError):
    """Day and month could be either way round."""


def timestamp(text: str, zone_name: str = "", day_first: bool | None = None) -> float | None:
    text = text.strip()
    if text in MISSING:
        return None
    try:
        if len(text) > 8 and text[4] != "-" and re.fullmatch(r"\d{9,13}(\.\d+)?", text):
            return float(text) / (1000 if float(text) > 1e11 else 1)
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _spelled_out(text, day_first)
    except _AmbiguousDateError:
        raise
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{text[:40]!r} is not a date and time; write it like 2026-01-31T14:05:00") from error
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone(zone_name))).timestamp()


def _spelled_out(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(milliseconds=round(float(text.replace(",", ".")) * 86_400_000))
    clock = _CLOCK.search(text[:80])
    day = _date(text[: clock.start()] if clock else text, day_first)
    if clock is None:
        return day
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4].upper() == "PM" else 0)
    moment = day.replace(hour=hour, minute=int(clock[2]), tzinfo=zone(clock[5]) if clock[5] else None)
    return moment + timedelta(seconds=float((clock[3] or "0").replace(",", ".")))


def _date(text: str, day_first: bool | None) -> datetime:
    if match := _NUMERIC_DATE.fullmatch(text):
        first, second, last = int(match[1]), int(match[3]), int(match[4])
        if len(match[1]) == 4:
            return datetime(first, second, last)
        if day_first is None:
            raise _AmbiguousDateError(f"{text} could be day first or month first; write dates like 2026-01-31")
        day, month, year = (first, second, last) if day_first else (second, first, last)
    else:
        (month,) = (n for n, name in enumerate(_MONTHS, 1) if name in text.lower())
        day, year = map(int, re.findall(r"\d+", text))
        if day > 31:
            day, year = year, day
    return datetime(year + 2000 if year < 100 else year, month, day)
