"""Resolves a name that may be any piece's, a Meddler's, and the answer to one of the engine's questions."""

from companion.english.tokens import words_of
from companion.nlu.context import Context
from companion.nlu.frames import Frame
from companion.nlu.lexicon.lookup import look_up
from companion.nlu.resolve.gods import god_named
from companion.nlu.resolve.meanings import ask
from companion.nlu.resolve.naming import tidy
from companion.nlu.resolve.things import thing_meant
from companion.nlu.resolve.values import award_meant, kinds_meant, term_in, whole_number
from companion.policy import policy
from companion.rules.commands import Named
from companion.rules.history import Party

_PIECES: tuple[Named, ...] = ("thing", "god", "meddler", "deity")


def piece_named(words: str, context: Context) -> Party | None:
    """Returns the thing, god, Meddler or deity whose name the words are exactly, a whole name before an alias."""
    found = [(name, what) for what in _PIECES for name in context.lexicon.exactly(what, words)]
    found = [each for each in found if not each[0].is_alias] or found
    return Party(found[0][1], int(found[0][0].value)) if len({(n.value, w) for n, w in found}) == 1 else None


def piece_meant(words: str, context: Context, label: str = "thing") -> Party:
    """Returns whatever some words mean, which is a thing unless they are another piece's very name."""
    piece = piece_named(words, context)
    return piece if piece and piece.what != "thing" else Party("thing", thing_meant(words, context, label).id)


def meddler_in(frame: Frame, context: Context) -> int | None:
    """Returns the Meddler in the frame's slot. Words that are no name, such as "my last one", name none."""
    words = frame.get("meddler")
    found = look_up(words, "meddler", context.lexicon, policy().looseness["god"]) if words else []
    if len(found) != 1 and words and not words.islower():
        ask(f"Which Meddler is {words}?", "meddler", "meddler", tuple(name.shown for name in found))
    return int(found[0].value) if len(found) == 1 else None


def answer_value(wants: str, words: str, context: Context) -> int | str | None:
    """Returns what an answer gives of the reply that was wanted."""
    match wants:
        case "price":
            return whole_number(words, "value")
        case "target":
            return thing_meant(words, context._replace(medium="typed"), "value").id
        case "god":
            return god_named(words, context._replace(medium="typed"))
        case "meddler":
            return meddler_in(Frame("answer").answered("meddler", words), context)
        case "side":
            said = set(words_of(words))
            return "shadow" if said & {"shadow", "bad", "dark"} else "god" if said & {"god", "good"} else None
        case "kind":
            likely = (kind for kind, share in kinds_meant(words).items() if share >= policy().act["default"])
            return term_in(words, "kind") or next(likely, None)
        case "award":
            return award_meant(words)
    return tidy(words) if wants == "name" else words
