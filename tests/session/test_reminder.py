from companion.session.reminder import Reminder


def state_after(evening, *lines):
    for line in lines:
        evening.submit(lambda line=line: evening.table.hear(line)).result()
    return evening.game.snapshot.state


def reminders(reminder, state, question=""):
    return list(filter(None, (reminder.talk(8, state, question) for _ in range(30))))


def test_each_thing_that_is_awaited_is_named_once(evening):
    reminder = Reminder()
    assert reminders(reminder, state_after(evening)) == []
    state = state_after(evening, "Scribe, shadow roll for Vael.", "My god wants rain.")
    assert reminders(reminder, state) == ["I am still waiting for the shadow's goal, in Vael's roll."]
    state = state_after(evening, "My shadow wants a flood.", "God five.")
    assert reminders(reminder, state) == ["I am still waiting for the shadow die, in Vael's roll."]
    assert reminders(reminder, state, "How many points?") == ["I am still asking: How many points?"]


def test_a_table_that_keeps_speaking_to_it_has_not_moved_on(evening):
    reminder, state = Reminder(), state_after(evening, "Scribe, shadow roll for Vael.")
    for _ in range(10):
        assert not reminder.talk(20, state, "")
        reminder.addressed()
