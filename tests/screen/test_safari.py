"""The pages use nothing that Safari 15.4 lacks, which is what older iPhones and iPads run."""

import re
from pathlib import Path

import pytest

from companion import screen

STATIC = Path(screen.__file__).with_name("static")
TOO_NEW = {
    ".js": r"\(\?<[=!]|AbortSignal\.\w+\(|requestSubmit|\.to(?:Sorted|Reversed|Spliced)\(|\.groupBy\(|withResolvers"
    r"|static \{|checkVisibility|showPopover|OffscreenCanvas|/[dgimsuy]*v[dgimsuy]*\.test",
    ".css": r"@container|\dcq[whib]|\((?:width|height) *[<>]|^ +&|light-dark\(|oklch\(|subgrid",
}


@pytest.mark.parametrize("path", [path for path in STATIC.iterdir() if path.suffix in TOO_NEW], ids=lambda x: x.name)
def test_a_file_uses_nothing_too_new(path):
    text = path.read_text("utf-8")
    assert re.findall(TOO_NEW[path.suffix], text, re.M) == []
    assert "color-mix(" not in text or "@supports not (color: color-mix" in text
