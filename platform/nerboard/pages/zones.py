"""Time zones, by the names that calls for papers use."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

ANYWHERE_ON_EARTH = "Etc/GMT+12"  # the tz database inverts the sign: this is UTC−12


@cache
def zone_choices() -> list[tuple[str, str]]:
    places = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    return [
        (ANYWHERE_ON_EARTH, "Anywhere on Earth (UTC−12)"),
        ("UTC", "UTC"),
        *((name, name.replace("_", " ")) for name in places),
    ]


def format_moment(moment: datetime, zone: str = "UTC", seconds: bool = False) -> str:
    local = moment.astimezone(ZoneInfo(zone))
    clock = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    name = "AoE" if zone == ANYWHERE_ON_EARTH else zone.replace("_", " ")
    return f"{local.day} {local:%b %Y}, {clock} {name}"
