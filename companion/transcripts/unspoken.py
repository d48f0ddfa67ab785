"""What a transcript holds that nobody said: markup, described sounds, and its program's own lines."""

import html
import re

from companion.transcripts.messages import is_a_date

_MARKUP = re.compile(r"</?(?:[biuv]|c|font|lang|ruby|rt)\b[^<>]{0,200}>|<[\d:.]+>|\{\\[^{}]{0,100}\}|[♪♫]")
_ENCLOSED = re.compile(r" ?(?:\[[^\[\]]{0,80}\]|\([^()]{0,80}\)|(?<![\w*])\*[^*]{1,40}\*(?![\w*]))")
_A_SOUND = re.compile(
    r"(?i:laugh|chuckl|giggl|sigh(?:s|ing)?\b|cough|sneez|sniff|gasp|groan|throat|music|applau|clapping|cheering"
    r"|inaudible|unintelligible|indistinct|cross-?talk|overlap|silence|pause|noise|rattl)|^\W*[A-Z_ ]{4,}\W*$"
)
# A described sound has none of these, and an aside nearly always has.
_OF_A_SENTENCE = re.compile(r"\b(?:I|you|s?he|it|we|they|who|which|that|or|but|so|as|not|my|his|her|was|is|the|a)\b")
_OWN_LINE = re.compile(
    r"(?:(?:whisper|ggml|output)_\w+|system_info|main) ?:.*|### Transcription \d.*|start[,\t]end[,\t].*"
    r"|[^:]{1,80} (?:started|stopped) (?:the )?(?:transcription|recording)\.?"
    r"|[^:]{1,80} (?:has )?(?:joined|left) the (?:meeting|call)\.?"
    r"|\W*(?:Transcription|Meeting|Recording) (?:has )?(?:ended|started|stopped)\b.{0,40}"
    r"|(?:Transcribed|Transcript generated|Subtitles|Captions) by \S.{0,60}|Page \d+(?: of \d+)?"
    r"|\W*This (?:\w+ )?transcript(?:ion)? (?:was|is|has been) .{0,30}generated.*"
    r"|AI-generated content may be incorrect\.?"
)


def is_own_line(line: str) -> bool:
    """Whether the program wrote the whole line, as a date, a notice or a footer."""
    return bool(_OWN_LINE.fullmatch(line)) or is_a_date(line)


def spoken(words: str, *, by_machine: bool) -> str:
    """The words without markup and described sounds.

    A machine puts no speech in brackets, so from one, whatever is in them goes unless it reads as an aside.
    """

    def kept(found: re.Match[str]) -> str:
        text = found[0].strip()
        aside = bool(_OF_A_SENTENCE.search(text)) or len(text.split()) > 5
        if text[0] == "[" and by_machine:
            return ""
        described = _A_SOUND.search(text) or (by_machine and (text[0] == "(" or text == words.strip()))
        return "" if described and not aside else found[0]

    words = _ENCLOSED.sub(kept, _MARKUP.sub("", words))
    words = " ".join((html.unescape(words) if by_machine else words).split())
    return words if re.search(r"\w", words) else ""
