"""Text as people save it and pipe it."""

import pytest

from companion.errors import CompanionError
from companion.files import read_text
from companion.transcripts import standard_input

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
SAVED = [
    *((encoding, "Zoë, Перун, 天照") for encoding in UNICODE),
    *(("cp1252", name) for name in ("Zoë", "Þór", "Väinämöinen", "O’Kami", "François")),
    *(("cp1251", name) for name in ("Перун", "Мокошь", "Даждьбог")),
]


@pytest.mark.parametrize(("encoding", "name"), SAVED)
def test_a_name_survives_its_encoding(tmp_path, encoding, name):
    (tmp_path / "a").write_text(text := f'gods = ["{name}"]\n', encoding, newline="\r\n")
    assert read_text(tmp_path / "a", "file") == text


@pytest.mark.parametrize("form", ['gods = ["{}"]', "Scribe, Okami creates a land called {}, and here is how."])
@pytest.mark.parametrize(
    ("encoding", "names"), [("cp1252", "Zoë Ægir Éire Ñandú Noël Sköll Óðinn"), ("cp1251", "Ян Ра Род Яга Велес")]
)
def test_one_short_name_tells_the_code_page(tmp_path, form, encoding, names):
    for name in names.split():
        (tmp_path / "a").write_text(form.format(name), encoding)
        assert read_text(tmp_path / "a", "file") == form.format(name)


@pytest.mark.parametrize(
    ("encoding", "name"), [("koi8_r", "Перун"), ("gbk", "女娲"), ("shift_jis", "アマテラス"), ("cp1250", "Małgorzata")]
)
def test_another_code_page_is_refused_with_the_remedy(tmp_path, encoding, name):
    (tmp_path / "a").write_text(f'gods = ["{name}"]', encoding)
    with pytest.raises(CompanionError, match="Save it as UTF-8"):
        read_text(tmp_path / "a", "file")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(tmp_path, encoding):
    (tmp_path / "a").write_text("Who wants tea?\n" * 20_000 + "Zoë does.", encoding)
    assert read_text(tmp_path / "a", "file").endswith("Zoë does.")


def test_padding_is_passed_over_and_a_binary_file_refused(tmp_path):
    (tmp_path / "a").write_bytes("Zoë".encode() + b"\0" * 500)
    assert read_text(tmp_path / "a", "file") == "Zoë"
    (tmp_path / "a").write_bytes(b"PK\x03\x04\x00\x00\x08\x00chat.txt")
    with pytest.raises(CompanionError, match="not plain text"):
        read_text(tmp_path / "a", "file")


def piped(monkeypatch, chunks):
    monkeypatch.setattr(standard_input, "_chunks", lambda: chunks)
    return standard_input._arrivals.__wrapped__()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pipe_may_break_at_any_byte(monkeypatch, encoding, end):
    lines = ["Okami creates Île", "", "Перун rests today", "and the last line"]
    raw = end.join(lines).encode(encoding)
    for at in range(1, len(raw)):
        assert [line for batch in piped(monkeypatch, [raw[:at], raw[at:]]) for line in batch] == lines, at


def test_a_whole_line_does_not_wait_for_the_next(monkeypatch):
    chunks = iter([b"one\ntw", "ö\n".encode(), b"never asked for\n"])
    arrivals = piped(monkeypatch, chunks)
    assert (next(arrivals), next(arrivals), next(chunks)) == (["one"], ["twö"], b"never asked for\n")
