"""Play by post (C36): a file of posts is previewed or applied, with an account of every line."""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from queue import SimpleQueue

from companion.advisor.scheduler import Advice
from companion.config.settings import Settings, load_settings
from companion.english.wording import counted, listed
from companion.errors import CompanionError, command_line
from companion.files import printable, read_text
from companion.lore.wording.lines import shortened
from companion.moment import Reply
from companion.post.continuing import continued
from companion.post.playing import PostPlay, Result
from companion.post.thread import Post, Thread, read_thread
from companion.post.weeks import Week, line_mark, origin_of
from companion.rules.state import State
from companion.session.authors import namesakes, owner_of
from companion.store.advice import waiting_suggestions
from companion.store.game import Game, SavedGame, read_game
from companion.store.lore import LoreKeeper

LARGEST_POSTS = 2_000_000
_NOTHING_NEW = 'Nothing is new: these posts were applied before. For a later week, put a title such as "Week 2" first.'

Account = list[tuple[Post, list[Result]]]


def _authors(state: State) -> str:
    return listed([*(god.name for god in state.gods), "GM"], "or")


def play_thread(game: Game, thread: Thread, name: str, after_each: Callable[[], None] = lambda: None) -> Account:
    """Each post is one entry in the journal, so a crash leaves it whole or absent."""
    state = game.snapshot.state
    authors = ((post, owner_of(state, post.author)) for post in thread.posts)
    own = ((author, line) for post, author in authors if author is not None for line in post.lines)
    marks = [line_mark(author, line.text) for author, line in own if not line.quoted]
    week, account = Week(game.snapshot, origin_of(name, thread, marks), marks), Account()
    alike = namesakes(state, {post.author for post in thread.posts})
    for post in continued(thread.posts, game.snapshot):
        author = owner_of(state := game.snapshot.state, post.author)
        if author is None or post.author in alike:
            why = f"Nobody at the table is called {shortened(post.author, 40)}. Head the post with {_authors(state)}."
            if post.author in alike:
                why = f"{listed(alike[post.author])} share a first name. Give the player's whole name in the game."
            account.append((post, [Result(line.number, "failed", why) for line in post.lines if not line.quoted]))
            continue
        playing = PostPlay(game.snapshot, author, week)
        for line in post.lines:
            playing.play(line)
        for body in playing.finish():
            game.write(body)
        account.append((post, playing.results))
        after_each()
    return account


def _advise(game: Game, settings: Settings, notices: list[str]) -> None:
    """Returns when the suggestions and chronicles that are owed have been written."""

    def notify(reply: Reply) -> None:
        notices.extend([] if reply.gm_only else [reply.text])

    jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
    advice = Advice(game, settings, jobs.put, notify)
    try:
        advice.catch_up()
        while advice.busy:
            jobs.get()()
    finally:
        advice.close()


def _span(results: list[Result]) -> str:
    first, last = results[0].number, results[-1].number
    return f"line {first}" if first == last else f"lines {first}-{last}"


def _listing(results: list[Result]) -> Iterator[str]:
    for (outcome, _), group in groupby(results, lambda x: (x.outcome, x.number if x.outcome == "played" else 0)):
        run = list(group)
        words = " ".join(result.text for result in run)
        said = {
            "played": words,
            "words": f"written down, {counted(len(words.split()), 'word')}: {shortened(words, 60)}",
            "failed": "NOT PLAYED, see below",
            "quoted": "quoted, struck out or out of character, passed over",
            "before": "applied before",
        }
        yield f"  {_span(run)}: {said[outcome]}"


def _told(thread: Thread, account: Account) -> Iterator[str]:
    if title := [Result(line.number, "quoted") for line in thread.title]:
        yield f"The title, which is not played: {_span(title)}."
    for post, results in account:
        if results:
            yield f"{shortened(post.author, 60)}, from line {post.number}:"
            yield from _listing(results)
    if failures := [result for _, results in account for result in results if result.outcome == "failed"]:
        yield "\nRefused or not understood:"
        yield from (f"  line {failure.number}: {' '.join(failure.text.split())}" for failure in failures)


def play_file(folder: Path, path: Path, *, apply: bool) -> str:
    """What each line did or would do. A preview writes nothing and consults no LLM."""
    text, settings, notices = read_text(path, "posts file", LARGEST_POSTS), load_settings(), list[str]()

    def play(game: Game) -> tuple[Thread, Account]:
        try:
            thread = read_thread(text, state := game.snapshot.state)
        except CompanionError as error:
            raise CompanionError(f"Cannot read the posts in {path}: {error}") from None
        if not any(post.lines for post in thread.posts):
            if thread.faults:
                raise CompanionError(f"Cannot read the posts in {path}. {thread.faults[0]}")
            example = f'"{state.gods[0].name}:"'
            raise CompanionError(f"{path} holds no posts. Head each with a line such as {example}: {_authors(state)}.")
        # Plain suggestions are the same in a preview, so the GM's post can accept those for the posts above it.
        between = (lambda: None) if settings.llm_model.strip() else lambda: _advise(game, settings, notices)
        return thread, play_thread(game, thread, path.name, between)

    if not apply:
        thread, account = play(Game(read_game(folder)))
        notices = ["This was a preview, and nothing has changed. Add --apply to play it."]
    else:
        with SavedGame(folder) as game:
            keeper = LoreKeeper(folder, notices.append)
            try:
                thread, account = play(game)
                _advise(game, settings, notices)
            finally:
                keeper.flush(game.snapshot)
                keeper.close()
        if waiting := waiting_suggestions(game.snapshot):
            notices.append(f"Waiting for the GM: {counted(len(waiting), 'suggested award')}.")
        notices.append(f"Applied. For the report to paste back: {command_line('report', folder)}")
    if all(result.outcome in ("before", "quoted") for _, results in account for result in results):
        before = any(result.outcome == "before" for _, results in account for result in results)
        notices = [_NOTHING_NEW if before else "Nothing was played: every line is quoted or struck out."]
    return printable("\n".join([*_told(thread, account), "", *thread.faults, *notices]))
