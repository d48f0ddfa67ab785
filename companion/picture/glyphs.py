"""A line drawing for each kind of thing, on a square of 20 centred on the origin."""

GLYPHS: dict[str | None, str] = {
    None: "M0-6 6 0 0 6-6 0z",
    "animal": "M0 0q-6 3-5 7 5-1 10 0 1-4-5-7zM-7-3v1M-3-7v2M3-7v2M7-3v1",
    "artefact": "M-7 7 7-7v4L-2 4M7-7H3L-4 2M-6 0l6 6",
    "civilization": "M-8 8V-6h4v3h2v-3h4v3h2v-3h4V8zM0 8V3",
    "concept": "M0 0c-4-7-9-4-9 0s5 7 9 0 9-4 9 0-5 7-9 0z",
    "construction material": "M-8-6H8V6H-8zM-8 0H8M-2-6v6M3 0v6",
    "curse": "M3-9-5 1h5l-3 8 8-10H0z",
    "decree": "M-6-8H6V8H-6zM-3-3h6M-3 2h6",
    "ecosystem": "M-3-8l5 11H-8zM-3 3v5M4-4l5 8H3M5 4v4",
    "empowerment": "M-6 0l6-7 6 7M-6 7l6-7 6 7",
    "food staple": "M-8 0H8q-1 8-8 8t-8-8zM-3-4v-3M3-4v-3",
    "heavenly body": "M2-8a8 8 0 1 0 6 11A7 7 0 0 1 2-8z",
    "hero": "M0-8 2.4-2.7 8-2 3.9 1.8 5 7.5 0 4.7-5 7.5-3.9 1.8-8-2-2.4-2.7z",
    "inspiration": "M0-9q8 8 5 14-5 6-10 0-2-4 2-7 1 3 2 2 2-3 1-9z",
    "land": "M-9 6q4-12 9-5 5-5 9 5z",
    "landmark": "M-9 7-2-7 2 1 4-2 9 7z",
    "miracle": "M0-9q1 8 9 9-8 1-9 9-1-8-9-9 8-1 9-9z",
    "monster": "M-8-8l4 4h8l4-4v9L0 8-8 1zM-4 0l1 1M4 0 3 1",
    "organisation": "M-6 9V-8H8L4-3l4 5H-6",
    "plane": "M-7 8V-1a7 7 0 0 1 14 0v9zM0-3v7",
    "plant": "M0 8V0q0-7 8-7 0 7-8 7M0 3q0-6-8-6 0 6 8 6",
    "prophecy": "M-9 0q9-11 18 0-9 11-18 0zM0-1v2",
    "protection": "M0-8l7 3q0 10-7 13-7-3-7-13z",
    "race": "M0-8a3 3 0 1 0 .1 0M-6 8q0-8 6-8t6 8z",
    "supernatural material": "M-4-6h8l4 5-8 9-8-9zM-8-1h16",
    "technology": "M0-5a5 5 0 1 0 .1 0M0-9v4M0 5v4M-9 0h4M5 0h4M-6-6l2 2M4 4l2 2M-6 6l2-2M4-4l2-2",
    "underworld": "M-8-6H8L0 8zM-4 0h8",
    "useless material": "M-8 6-6-2 1-5 7 0 8 6z",
    "weather": "M-5 5a4 4 0 0 1 0-8 5.5 5.5 0 0 1 10 0 4 4 0 0 1 0 8z",
}


def glyph(kind: str | None, x: float, y: float, size: float, colour: str) -> str:
    return (
        f'<path transform="translate({x:.1f} {y:.1f}) scale({size / 20:.2f})" d="{GLYPHS.get(kind, GLYPHS[None])}" '
        f'fill="{colour}" fill-opacity=".28" stroke="{colour}" stroke-width="1.9"/>'
    )
