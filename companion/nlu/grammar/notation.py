"""Reads data/phrases.toml, and the notation of its patterns, into trees."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

import msgspec

from companion.english.tokens import words_of
from companion.shipped import shipped

NAME_SLOTS = ("name", "proper")
FREE_SLOTS = (*NAME_SLOTS, "text", "words", "letters", "rest")


class Blank(NamedTuple):
    """A slot of a phrase: what it ``holds``, and the label that its words are given."""

    holds: str
    label: str


class Tag(NamedTuple):
    label: str
    value: str


class Chain(NamedTuple):
    nodes: tuple["Node", ...]


class Choice(NamedTuple):
    nodes: tuple["Node", ...]


class Repeat(NamedTuple):
    node: "Node"


Node: TypeAlias = str | Blank | Tag | Chain | Choice | Repeat


class Phrase(msgspec.Struct, frozen=True):
    intent: str  # with its variant after a colon, if all its wordings have the same
    say: tuple[str, ...]
    to: str = ""  # its row on the phrase card; answers have none
    reply: str = ""
    at_once: bool = False
    card: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


class Grammar(msgspec.Struct, frozen=True):
    fillers: frozenset[str]
    openers: frozenset[str]
    before: str
    after: str
    homophones: dict[str, tuple[str, ...]]
    cues: dict[str, tuple[str, ...]]
    parts: dict[str, str]
    phrases: tuple[Phrase, ...]


@cache
def grammar() -> Grammar:
    return msgspec.convert(tomllib.loads(shipped("data", "phrases.toml").read_text("utf-8")), Grammar)


def is_filler(text: str) -> bool:
    """Whether a text has no words but such as "um" and "okay"."""
    return grammar().fillers.issuperset(words_of(text))


@cache
def tree(pattern: str) -> Node:
    return _choice(iter(re.findall(r"\)\*|[()\[\]|]|[^\s()\[\]|]+", pattern)))


@cache
def keywords(pattern: str) -> tuple[frozenset[str], ...]:
    """Returns sets of words such that whatever the pattern matches has a word of each."""
    return tuple(_keywords(tree(pattern)))


def _keywords(node: Node) -> Iterator[frozenset[str]]:
    if isinstance(node, str):
        yield frozenset({node, *(other.split()[0] for other in grammar().homophones.get(node, ()))})
    elif isinstance(node, Chain):
        for part in node.nodes:
            yield from _keywords(part)
    elif isinstance(node, Choice):  # long words are the rare ones
        rarest = [max(_keywords(each), key=lambda words: min(map(len, words)), default=None) for each in node.nodes]
        if all(rarest):
            yield frozenset(word for words in rarest for word in words or ())


def _choice(pieces: Iterator[str]) -> Node:
    """Reads up to the closing bracket."""
    options: list[list[Node]] = [[]]
    piece = ""
    for piece in pieces:
        if piece in (")", ")*", "]"):
            break
        if piece == "|":
            options.append([])
        else:
            options[-1] += _nodes(piece, pieces)
        piece = ""
    chains = [nodes[0] if len(nodes) == 1 else Chain(tuple(nodes)) for nodes in options] + [Chain(())] * (piece == "]")
    node = chains[0] if len(chains) == 1 else Choice(tuple(chains))
    return Repeat(node) if piece == ")*" else node


def _nodes(piece: str, pieces: Iterator[str]) -> list[Node]:
    match piece[0]:
        case "(" | "[":
            return [_choice(pieces)]
        case "<":
            return [tree(grammar().parts[piece[1:-1]])]
        case "{":
            holds, _, label = piece[1:-1].partition(":")
            return [Blank(holds, label or holds)]
        case "$":
            label, _, value = piece[1:].partition("=")
            return [Tag(label, value)]
    return list(words_of(piece))
