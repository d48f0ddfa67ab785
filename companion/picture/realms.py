"""Where each thing belongs: in a realm, or loose in the sky or the world."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Tier = Literal["sky", "world", "below"]
TIERS: tuple[Tier, ...] = ("sky", "world", "below")

_REALMS: dict[str | None, Tier] = {"heavenly body": "sky", "plane": "sky", "land": "world", "underworld": "below"}
_ALOFT = ("weather", "concept", "prophecy", "decree", "miracle")


class Drawn(NamedTuple):
    """``place`` and ``target`` are ids of other things."""

    id: int
    name: str
    kind: str | None
    maker: str
    place: int | None = None
    target: int | None = None
    standing: bool = True
    twisted: bool = False


@dataclass
class Realm:
    """A land, plane, underworld or heavenly body with what is in it. One with no ``thing`` holds what is loose."""

    tier: Tier
    thing: Drawn | None = None
    within: str = ""  # the realm that this one lies in
    dwellers: list[Drawn] = field(default_factory=list)
    unshown: int = 0


def gather(things: Sequence[Drawn]) -> list[Realm]:
    """A thing with no place goes with its target: a curse lies where its race lives."""
    loose = {tier: Realm(tier) for tier in TIERS}
    realms: list[Realm] = []
    homes: dict[int | None, Realm] = {}
    for thing in things:
        if tier := _REALMS.get(thing.kind):
            homes[thing.id] = Realm(tier, thing)
            realms.append(homes[thing.id])
    for thing in things:
        home = homes.get(thing.place) or homes.get(thing.target)
        if thing.kind in _REALMS:
            homes[thing.id].within = home.thing.name if home and home.thing else ""
        else:
            homes[thing.id] = home or loose["sky" if thing.kind in _ALOFT else "world"]
            homes[thing.id].dwellers.append(thing)
    return [*realms, *loose.values()]


def thinned(realms: list[Realm], most: int) -> list[Realm]:
    """Keeps about ``most`` of the latest things, realms first, and counts the rest where they belong."""
    named = sorted((realm.thing.id for realm in realms if realm.thing), reverse=True)
    dwellers = sum(len(realm.dwellers) for realm in realms)
    kept = set(named[: max(most // 5, most - dwellers)])
    housed = (thing.id for realm in realms if not realm.thing or realm.thing.id in kept for thing in realm.dwellers)
    kept.update(sorted(housed, reverse=True)[: most - len(kept)])
    shown, lost = [], dict.fromkeys(TIERS, 0)
    for realm in realms:  # the loose ones come last, and take the count of the realms left out
        if realm.thing and realm.thing.id not in kept:
            lost[realm.tier] += 1 + len(realm.dwellers)
            continue
        staying = [thing for thing in realm.dwellers if thing.id in kept]
        unshown = len(realm.dwellers) - len(staying) + (0 if realm.thing else lost[realm.tier])
        shown.append(Realm(realm.tier, realm.thing, realm.within, staying, unshown))
    return shown
