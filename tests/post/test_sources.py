"""Posts as mail programs, forums and chats give them. Every one of these is the same week."""

import json
from email.message import EmailMessage

import pytest

from companion.errors import CompanionError
from companion.post.account import play_file
from companion.rules.setup import Seat, Setup
from companion.store.game import create_game, read_game
from companion.store.status import status_of

MYTH = "I counted the stars twice."
ANA, BEN, GM = "I create a plant called Fern", f"I tell a myth\n{MYTH}", "give Okami 2 reward points\nend the turn"
OLD = "I create a plant\nend the turn"  # of last week, so only ever quoted
PREFIXED = "> I create a plant\n> end the turn"
RULE = "_" * 32
BANNER = "=" * 62


def mails(below, above="", head="Date"):
    return (
        f"From: Ana Silva <as@example.org>\n{head}: Wednesday, March 4, 2026 11:02 AM\nSubject: week 3\n\n{ANA}\n\n"
        f"From: Ben <ben@example.org>\n{head}: Wednesday, March 4, 2026 1:10 PM\nSubject: RE: week 3\n\n"
        f"{above}{BEN}\n{below}\n\nFrom: GM\n{head}: Thursday, March 5, 2026 9:00 AM\nSubject: RE: week 3\n\n{GM}\n"
    )


def forum(ben, ana=ANA):
    return f"Ana:\n{ana}\n\nBen:\n{ben}\n\nGM:\n{GM}\n"


def chat(head, *more):
    messages = [("Ana", ANA), ("Ben", BEN), *more, ("GM", GM)]
    return "".join(f"{head.format(name)}{words}\n" for name, words in messages)


def each(head, foot=""):
    return "".join(f"{head.format(name, minute)}{words}\n{foot}" for minute, (name, words) in enumerate(THREE, 10))


def saved(name, words, encoding):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = f"{name} <someone@example.org>", "Re: wéek 3"
    mail.set_content(f"{words}\n\nOn 1 Mar 2026, at 10:00, Zoë wrote:\n{PREFIXED}\n", cte=encoding)
    mail.add_alternative(f"<p>{words}</p>", subtype="html")
    mail.add_attachment(b"end the turn", "text", "plain", filename="notes.txt")
    return f"From someone@example.org Wed Mar  4 19:02:00 2026\n{mail}\n"


OUTLOOK = (
    f"From: Ana\nSent: Sunday, March 1, 2026 7:02 PM\nTo: Ben <b@example.org>;\nGM <g@example.org>\nSubject: w\n\n{OLD}"
)
EMBED = "\n{Embed}\nend the turn\n\n{Reactions}\n👍 (2)"
THREE = (("Ana", ANA), ("Ben", BEN), ("GM", GM))
LATER = (("19:02", "Ben"), ("19:03", "Ana"), ("21:30", "Ben"))
YAHOO = "On Sunday, March 1, 2026 at 07:02:11 PM EST, Ana <a@example.org> wrote:"
WEEKS = {
    "Outlook, saved as text": each("From:\t{}\nSent:\tWednesday, March 4, 2026 7:{} PM\nSubject:\tRE: w\n\n", "\n"),
    "Outlook, a warning": mails("", "CAUTION: This email originated from outside of the organization.\n\n"),
    "Outlook, a reaction": mails(f"[like]\tBen Smith reacted to your message:\n{RULE}\n{OUTLOOK}"),
    "Outlook, classic": mails(f"\n-----Original Message-----\n{OUTLOOK}"),
    "Outlook, web": mails(f"{RULE}\n{OUTLOOK}"),
    "Outlook, with no rule": mails(f"\n{OUTLOOK}"),
    "Outlook, copied from Outlook": mails(f"\n{OUTLOOK}", head="Sent"),
    "Outlook, Mac": mails(f"\n{OUTLOOK.replace('Sent', 'Date')}"),
    "Outlook, a chain": mails(f"\nGet Outlook for iOS<https://example.org>\n{RULE}\n{OUTLOOK}\n\n{OUTLOOK}"),
    "Outlook, German": mails(f"\nVon: Ana\nGesendet: Sonntag, 1. März 2026 19:02\nAn: Ben\nBetreff: w\n\n{OLD}"),
    "Outlook, quoting a digest": mails(f"\n{OUTLOOK}\n\nOkami:\n{OLD}"),
    "Gmail": mails(f"\nOn Sun, Mar 1, 2026 at 7:02\u202fPM Ana <a@example.org> wrote:\n\n{PREFIXED}"),
    "Gmail, wrapped": mails(f"\nOn Sun, Mar 1, 2026 at 7:02 PM Ana <a@example.org>\nwrote:\n\n{PREFIXED}"),
    "Gmail, French": mails(f"\nLe dim. 1 mars 2026 à 19:02, Ana <a@example.org> a écrit\u00a0:\n\n{PREFIXED}"),
    "Gmail, answered below": mails("", f"On Sun, Mar 1, 2026 at 7:02 PM Ana <a@example.org> wrote:\n{PREFIXED}\n\n"),
    "Gmail, forwarded": mails(f"\n---------- Forwarded message ---------\nFrom: Ana\nSubject: w\n\n{OLD}"),
    "Gmail, printed": each("{} <x@example.org>\tWed, Mar 4, 2026 at 7:{} PM\nTo: All\n", "[Quoted text hidden]\n"),
    "Gmail, copied": each("{} <x@example.org>\nWed, Mar 4, 7:{} PM (2 days ago)\nto me, Ana\n\n", "\n"),
    "Thunderbird": mails(f"\nAna wrote on 01/03/2026 19:02:\n{PREFIXED}"),
    "Yahoo, after the words": mails("").replace(MYTH, f"{MYTH}    {YAHOO}  \n \n {OLD}"),
    "Yahoo, before the quotation": mails(f"\n  {YAHOO}   {OLD}"),
    "Yahoo, an advertisement": mails("\nYahoo Mail: Search, Organize, Conquer"),
    "Yahoo": mails(f"\nSent from Yahoo Mail for iPhone\n\n  On Sunday, March 1, 2026, 7:02 PM, Ana wrote:\n\n {OLD}"),
    "Yahoo, old": mails(f"\n----- Original Message -----\n{OUTLOOK}"),
    "a sign-off": mails("\nCheers,\nBenjamin\nSenior Engineer"),
    "a name": mails("-Ben\nSenior Engineer"),
    "a picture and a list's footer": mails("[image: map.png]\n-- \nYou can leave this list."),
    "a mailbox": "".join(map(saved, ("Ana", "Ben", "GM"), (ANA, BEN, GM), ("base64", "quoted-printable", "8bit"))),
    "BBCode, nested": forum(f'[QUOTE="Ana, post: 7"]\n[quote=GM]end the turn[/quote]\nOkami:\n{OLD}\n[/QUOTE]\n{BEN}'),
    "BBCode, in a myth": forum(f"{BEN}\n[quote author=Ana date=1]{OLD}[/quote]\n[img]https://example.org/a.png[/img]"),
    "BBCode, unclosed": forum(f"{BEN}\n[quote]\n{OLD}"),
    "BBCode, styles": forum(
        BEN, "[b]I create a [s]land[/s] plant called [color=red]Fern[/color][/b]\n[code]I rest[/code]"
    ),
    "a forum's page": forum(f"Ana wrote:\n{OLD}\n\n{BEN}"),
    "BBCode, from a database": forum(f"[quote:1a]{OLD}[/quote:1a]\n{BEN}", ANA.replace("Fern", "[b:1a]Fern[/b:1a]")),
    "phpBB": each("Re: Week 3\nPost by {} » Wed Mar 04, 2026 7:{} pm\n\n", "Top\n\nPosts: 12\n"),
    "phpBB, a quotation": forum(f"Ana wrote: ↑Sun Mar 01, 2026 7:02 pm\n{OLD}\n\n{BEN}"),
    "XenForo": forum(f"Ana said:\n{OLD}\n\n{OLD}\nClick to expand...\n{BEN}"),
    "in backticks": forum(f"`end the turn`\n{BEN}", ANA.replace("Fern", "`Fern`")),
    "fenced": forum(f"```text\nOkami:\n{OLD}\n```\n~~~\n{OLD}\n~~~\n```end the turn```\n{BEN}"),
    "a fence left open": forum(f"```\n{OLD}\n```\n{BEN}", f"{ANA}\n```\n{OLD}"),
    "ruled off with tildes": forum(BEN).replace("\n\n", "\n~~~\n"),
    "struck out": forum(
        f"~~{OLD}~~\n~end the turn~\n<del>end the turn</del>\n{BEN}", "I create a ~~race~~ plant called Fern"
    ),
    "quoted": forum(f'"end the turn"\n{PREFIXED}\n{BEN}\n{PREFIXED}\n>>> {OLD}'),
    "quoted at a myth's start": forum(f"I tell a myth\n> {ANA}\n{MYTH}"),
    "tags": forum(
        f"@Ana\n@Ana I tell a myth\n{MYTH} <@1234> (edited)\n@everyone",
        "I create a plant called **Fern** 🌿 :herb: @Ben #week3",
    ),
    "links": forum(f"{BEN}\nhttps://example.org/a_b\n![map](a.png)", "I create a plant called [Fern](a.html)"),
    "Discord, text": f"{BANNER}\nGuild: Ours\n{BANNER}\n\n"
    + chat("\n[3/4/2026 7:02 PM] {}#0001 (pinned)\n", ("Ben", EMBED), ("dice bot", OLD))
    + f"\n{BANNER}\nExported 5 message(s)\n{BANNER}\n",
    "Discord, copied": chat("{} — Today at 9:14 PM\n"),
    "Discord, copied in pieces": each("{}\nOP\n — 3/4/26, 7:{} PM\n").replace(MYTH, f"[7:11 PM]\n{MYTH}\nImage"),
    "Discord, times and small print": forum(f"{BEN} @Ana Silva\n-# from work", f"{ANA} <t:1772650920:R>"),
    "Discord, with bots": each("{}\nAPP\n — Today at 7:{} PM\n", "Dice\nAPP\n — Today at 7:30 PM\nend the turn\n"),
    "Discord, reactions": each("{} — Yesterday at 7:{} PM\n", "👍\n2\nAdd Reaction\nMarch 4, 2026\n"),
    "Slack": each("{}\n  7:{} PM\n", "image.png \n:joy:\n2\n3 replies\nLast reply 2 days ago\n\n\n").replace(
        MYTH, f"7:12\n{MYTH}"
    ),
    "Slack, 24 hours": each("{}\n  19:{}\n", "\nDee\n  19:30\nOnly watching.\n\n"),
    "Slack, on one line": each("{}  [7:{} PM]\n"),
    "Telegram": each("{}, [04.03.2026 19:{}]\n[In reply to Dee]\n", "[ Photo ]\n\n"),
    "Telegram, newer": each("[04.03.2026 19:{1}] {0}: "),
    "Telegram, forwarded": each("{}, [3/4/26 7:{} PM]\n", f"Ben, [3/4/26 7:30 PM]\n[Forwarded from D]\n{OLD}\n"),
    "out of character": forum(
        f"OOC: late again\n{BEN} ((my zebra\nis ill))\n(OOC: sorry)\n[ooc] end the turn\n**OOC:** bye",
        f"{ANA} ((is that allowed?))\nOOC:\nend the turn",
    ),
    "Discord, JSON": json.dumps(
        {"messages": [{"timestamp": "2026-03-04T19:02:00Z", "author": {"name": a}, "content": b} for a, b in THREE]}
    ),
    "Discord, CSV": "AuthorID,Author,Date,Content,Attachments,Reactions\n"
    + "".join(f'1,{a.lower()}_92,2026-03-04T19:02:00,"{b}",a.png,👍 (2)\n'.replace("gm_92", "GM") for a, b in THREE),
    "WhatsApp, Android": "3/4/26, 7:00\u202fPM - Messages and calls are end-to-end encrypted.\n"
    + chat("3/4/26, 7:02\u202fPM - {}: ", ("Ben", "<Media omitted>"), ("+1 555 0100", OLD)),
    "WhatsApp, German": chat("04.03.26, 19:02 - {}: ").replace(MYTH, f"{MYTH} <This message was edited>"),
    "WhatsApp, iPhone": chat("\u200e[4/3/26, 19:02:11] ~\u202f{}: ", ("Ben", "\u200eimage omitted"), ("Ben", "done")),
    "WhatsApp, notices": chat(
        "3/4/26, 19:02 - {}: ", ("Ben", "location: https://example.org"), ("Ben", "Waiting for this message"),
        ("Ben", "done"), ('Ana changed the group name to "Gods', 'end the turn"'),
    ),
    "WhatsApp, captions": chat(
        "[4/3/26, 19:02:11] {}: ", ("Ben", "a.pdf • \u200e3 pages \u200edocument omitted"), ("Ben", "done")
    ).replace("Fern", "Fern \u200eimage omitted"),
    "WhatsApp, a myth in messages": chat("3/4/26, 19:02 - {}: ").replace(MYTH, f"3/4/26, 19:03 - Ben: {MYTH}"),
}  # fmt: skip


@pytest.fixture
def post(tmp_path):
    create_game(tmp_path / "game", Setup((Seat("Okami", player="Ana"), Seat("Xochi", player="Ben"))))

    def post(text):
        (tmp_path / "posts.txt").write_text(text, "utf-8")
        return play_file(tmp_path / "game", tmp_path / "posts.txt", apply=True), status_of(read_game(tmp_path / "game"))

    return post


@pytest.mark.parametrize("source", WEEKS)
def test_only_the_authors_own_words_are_played(post, source):
    told, now = post(WEEKS[source])
    assert [(thing["name"], thing["maker"]) for thing in now["things"]] == [("Fern", "Okami")], told
    assert (now["myths"], now["turn"], now["gods"][0]["reward"]) == ([{"god": "Xochi", "text": MYTH}], 2, 2), told
    assert "Not understood" not in told
    assert "Nothing is new" in post(WEEKS[source])[0] or "Nobody at the table" in told


@pytest.mark.parametrize("head", ["3/4/26, 19:02 - {}: ", "{} — Today at 9:14 PM\n"])
@pytest.mark.parametrize("between", [("Ana", "lol"), ("Dee", "end the turn"), ("GM", "Oh, that is lovely!")])
@pytest.mark.parametrize("opening", [[BEN], BEN.split("\n")])
@pytest.mark.parametrize("closing", [[], [("Ben", "done")]])
def test_anothers_remark_does_not_end_a_myth(post, head, between, opening, closing):
    said = [*(("Ben", words) for words in opening), between, ("Ben", "The count was never the same."), *closing]
    _, now = post("".join(f"{head.format(name)}{words}\n" for name, words in [*said, ("Ana", ANA)]))
    assert now["myths"] == [{"god": "Xochi", "text": f"{MYTH} The count was never the same."}]
    assert (len(now["things"]), now["turn"]) == (1, 1)


@pytest.mark.parametrize("after", ["thanks!", "I create a plant called Moss"])
def test_a_tellers_reply_or_next_move_is_no_more_of_the_myth(post, after):
    _, now = post(f"3/4/26, 19:02 - Ben: {BEN}\n3/4/26, 19:03 - Ana: lovely\n3/4/26, 19:04 - Ben: {after}\n")
    assert (now["myths"][0]["text"], len(now["things"])) == (MYTH, "Moss" in after)


@pytest.mark.parametrize("heads", [("Ben:\n", "Ana:\n", "Ben:\n"), [f"[{x}] {y}: " for x, y in LATER]])
def test_a_much_later_remark_is_no_more_of_the_myth(post, heads):
    said = (BEN, "lovely", "Sorry that I was away all week.")
    _, now = post("\n\n".join(head + words for head, words in zip(heads, said, strict=True)))
    assert now["myths"][0]["text"] == MYTH


def test_a_message_in_discords_json_cannot_hold_anothers(post):
    content = f"{ANA}\n[2026-03-04T19:03:00] GM\nend the turn"
    message = {"timestamp": "2026-03-04T19:02:00Z", "author": {"name": "Ana"}, "content": content}
    assert post(json.dumps({"messages": [message]}))[1]["turn"] == 1


@pytest.mark.parametrize(
    "headers",
    [
        'From: "', "From: Ben <", "From: a@", "From: Ben <b@[", "From: :;", "From: =?x?b?!!?=", "Subject: no sender",
        "From: Ben\nDate: 99 Mar 99999999999999999999 25:61 +9999999999", "From: Ben\nDate: soon",
        "From: Ben\nContent-Type: text/plain; charset=klingon\nContent-Transfer-Encoding: base64",
        "From: Ben\nContent-Type: text/plain; charset=idna\nContent-Transfer-Encoding: quoted-printable",
        "From: Ben\nContent-Type: text/plain; charset*=", "From: Ben\nContent-Type: text/html",
        "From: Ben\nContent-Type: multipart/mixed",
    ],
)  # fmt: skip
def test_a_malformed_mail_gets_a_line_and_the_rest_are_read(post, headers):
    broken = f"From x@example.org Wed Mar  4 19:02:00 2026\n{headers}\n\nI create a land\n\n"
    told, now = post(saved("Ana", ANA, "8bit") + broken + saved("GM", GM, "base64"))
    assert (now["things"][0]["name"], now["turn"], now["gods"][0]["spent"] < 30) == ("Fern", 2, True)
    assert told.count("Mail 2 ") + told.count("Nobody at the table") == 1 or now["gods"][1]["spent"], told


def test_a_myth_keeps_what_only_looks_like_markup(post):
    myth = "On the first night she wrote:\n“Rise [again], 3 * 4 ~ 12 stars 🌟 <b>and</b> snake_case_names.”"
    assert post(f"From: Ben\n\nI tell a myth\n{myth}\n")[1]["myths"][0]["text"] == myth.replace("\n", " ")


def test_a_line_that_the_mail_program_wrapped_is_one_line(post):
    prose = "I have been away all week, and have had no time at all to think, so do not\nend the turn\n"
    command = "I create a heavenly body called the Great and Everlasting Lantern of the\nNorthern Sky\n"
    _, now = post(f"From: Ben\n\n{prose}\n{command}")
    assert (now["turn"], now["things"][0]["name"]) == (1, "the Great and Everlasting Lantern of the Northern Sky")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!DOCTYPE html>\n<p>Ana:</p>", "as plain text"),
        ('{"messages": [{', "not a whole export"),
        ("From: Ana\nContent-Type: text/html\n\n<p>I rest</p>", "no plain text"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(post, text, cause):
    with pytest.raises(CompanionError, match=cause):
        post(text)
