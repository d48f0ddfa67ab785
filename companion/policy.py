"""Reads data/policy.toml: how sure the companion must be before it acts or asks."""

import tomllib
from functools import cache

import msgspec

from companion.shipped import shipped


class Policy(msgspec.Struct, frozen=True):
    """The file explains each field."""

    addressed: float
    ask: float
    guess: float
    wait: float
    sure: float
    second_pass_share: float
    uncalled_power: float
    after_talk_power: float
    goes_on: float
    goes_on_unknown: float
    in_a_passage: float
    overlooked: float
    kind: float
    story: float
    party: float
    looseness: dict[str, float]
    act: dict[str, float]

    def to_act(self, intent: str) -> float:
        """Returns how likely a move of this intent must be for it to be made unasked."""
        return self.act.get(intent, self.act["default"])


@cache
def policy() -> Policy:
    return msgspec.convert(tomllib.loads(shipped("data", "policy.toml").read_text("utf-8")), Policy)
