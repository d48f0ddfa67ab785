"""Correcting a relation, which keeps its dates."""

from companion.rules import commands as c
from companion.rules import events as e
from companion.rules.decide.draft import Draft, look_up, refuse, rule_on, sentence
from companion.rules.decide.history import check_relation, is_handed, parties_of, put_down


@rule_on.register
def _correct(command: c.CorrectRelation, draft: Draft) -> None:
    old = look_up(draft.state.relations, command.relation, "fact")
    (subject,), (object,) = (
        parties_of(draft, [x]) for x in (command.subject or old.subject, command.object or old.object)
    )
    kind = command.kind or old.kind
    why = old.why if command.why is None else command.why.strip() and sentence(command.why, "reason")
    if (kind, subject, object, why) == (old.kind, old.subject, old.object, old.why):
        refuse("B9", "the record says that already. Say what should be different.")
    if subject == object:
        refuse("B8", f"that names {draft.state.name_of(subject)} on both sides. Name two.")
    event = e.Related(kind, subject, object, why, beside=kind in ("lives in", "worships"), replaces=old.id)
    if old.until:
        draft.add(event)
        return
    trial = Draft(draft.state)
    trial.add(e.Unrelated(old.kind, old.subject, old.object, mistaken=True))
    check_relation(trial.state, kind, subject, object)
    for carried in (x.object for x in (old, event) if x.kind == "carries"):
        put_down(draft, carried)
    if draft.state.relations[old.id].until:  # putting it down has ended it
        draft.add(e.RelationsRestored((old.id,)))
    draft.add(event)
    if kind == "carries" and is_handed(draft.state, object, subject):
        draft.add(e.Handed(object.id, subject.id))
