"""Times of submission. A time with no zone stays unknown until the instructor names one."""

from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from ..errors import UsageError


def zone_named(name: str) -> ZoneInfo:
    # Abbreviations are left out: EST has no summer time, and CST is three places.
    zones = {each.lower(): each for each in available_timezones() if "/" in each or each == "UTC"}
    if name.lower() not in zones:
        raise UsageError(f'There is no time zone "{name}". Give one like America/New_York or UTC.')
    return ZoneInfo(zones[name.lower()])


def in_utc(time: datetime | None, zone: tzinfo | None) -> str:
    """As `timestamp.txt` holds it, which sorts by time. Empty if it is not known."""
    if time is None or not (time.tzinfo or zone):
        return ""
    return f"{time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def is_ambiguous(time: datetime | None, zone: ZoneInfo | None) -> bool:
    """Whether the clocks changed at that hour."""
    return time is not None and in_utc(time, zone) != in_utc(time.replace(fold=1), zone)
