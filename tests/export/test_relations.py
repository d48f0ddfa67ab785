"""Each relation, begun in the middle of a random game, through undo, rename, export, sequel and forgetting."""

from random import Random
from typing import get_args

import pytest

from companion.export.book import book
from companion.export.data import write_data
from companion.export.vault import write_vault
from companion.lore.codex import codex_of
from companion.lore.sequel.inheriting import inherit
from companion.rules import commands as c
from companion.rules.decide import decide
from companion.rules.history import NewEntry, Party, RelationKind
from companion.rules.setup import Seat, Setup
from companion.store import entries as j
from companion.store.game import SavedGame, create_game, header_for
from companion.store.snapshot import opening
from tests.export.test_book import checked
from tests.export.test_vault import notes
from tests.rules.chance import any_setup, play_at_random
from tests.rules.invariants import check_relations

KINDS = get_args(RelationKind)
WHY = "because of the eels"


def play(game, command):
    game.write(j.Played(decide(game.snapshot.state, command, beside=True)))
    check_relations(game.snapshot.state)


def relations(state):
    """Without those of miracles, which pass with their game."""
    miracles = {Party("thing", id) for id in state.kind_ids.get("miracle", ())}
    kept = (x for x in state.relations if not x.withdrawn and miracles.isdisjoint((x.subject, x.object)))
    return sorted((state.name_of(x.subject), x.kind, state.name_of(x.object), x.why, not x.until) for x in kept)


@pytest.mark.parametrize("kind", KINDS)
def test_it_lasts_as_long_as_it_should(tmp_path, kind):
    seed = KINDS.index(kind)
    create_game(tmp_path / "game", any_setup(Random(seed)))
    with SavedGame(tmp_path / "game") as game:
        play_at_random(game, seed, 30)
        if game.snapshot.state.over:
            game.write(j.Undone())
        if game.snapshot.state.open_passage:
            play(game, c.Done())
        before = relations(game.snapshot.state)
        others = tuple(NewEntry(name, "settlement") for name in ("Wick", "Tallow")[: 1 + (kind == "between")])
        play(game, c.Relate(kind, (NewEntry("Orla", "person"),), others, WHY))
        assert ("Orla", kind, "Wick", WHY, True) in relations(game.snapshot.state)

        game.write(j.Undone())
        assert relations(game.snapshot.state) == before
        game.write(j.Redone())
        play(game, c.Rename("thing", game.snapshot.state.thing_named("Wick").id, "Rivet"))
        told = relations(game.snapshot.state)
        assert ("Orla", kind, "Rivet", WHY, True) in told

        codex = codex_of(game.snapshot)
        write_vault(codex, tmp_path / "notes")
        note = next(text for path, text in notes(tmp_path / "notes").items() if str(path).endswith("Orla.md"))
        assert "[[Rivet]]" in note.split("---")[1]
        assert WHY in note
        assert WHY in checked(book(codex)).text

        write_data(codex, tmp_path / "world.json")
        sequel = opening(header_for(inherit(Setup((Seat("Ixa"),)), tmp_path / "world.json"))).state
        check_relations(sequel)
        assert relations(sequel) == told

        assert game.forget()
        check_relations(game.snapshot.state)
        assert ("Orla", kind, "Rivet", "", True) in relations(game.snapshot.state)  # only the words go
    assert not [path.name for path in (tmp_path / "game").iterdir() if b"eels" in path.read_bytes()]
