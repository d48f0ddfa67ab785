"""Turns a layout into SVG. It uses attributes and no style sheet, so it looks the same in any page."""

from companion.picture.glyphs import glyph
from companion.picture.layout import GLYPH, LINE, MARK, TITLE, TITLE_LINE, WITHIN, Block, Label, Layout, spread
from companion.picture.legend import Legend, strike, twist
from companion.picture.lettering import SANS, SERIF, SERIF_SPREAD, ems, plain
from companion.picture.palette import NIGHT, PAPER, Palette
from companion.picture.realms import Drawn
from companion.picture.scenery import backdrop, orb, outline


def paint(layout: Layout, legend: Legend, width: int, height: int, dark: bool) -> str:
    palette, size, bottom = NIGHT if dark else PAPER, layout.size, height - legend.height
    if layout.things:
        scene = backdrop(width, layout.tops["world"] * size, layout.tops["below"] * size, bottom, palette)
        scene += "".join(_block(block, size, legend, palette) for block in layout.blocks) + legend.drawn(bottom)
        realms = [block.title.text for block in layout.blocks if block.title]
        summary = f"The world, with {layout.things:,} of the Created. {', '.join(realms[:20])}".strip()
    else:
        summary = "Nothing has been made yet."
        scene = backdrop(width, height, height, height, palette) + (
            f'<text x="{width / 2}" y="{height / 2}" text-anchor="middle" font-family="{SERIF}" font-style="italic" '
            f'font-size="{size * 1.3:.1f}" fill="{palette.faint}">{summary}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img" '
        f'aria-label="{plain(summary)}" font-family="{SANS}" font-size="{size:.1f}" '
        f'stroke-linecap="round" stroke-linejoin="round">{scene}</svg>'
    )


def _block(block: Block, size: float, legend: Legend, palette: Palette) -> str:
    centre, y, parts = block.x + block.width / 2, block.y + (block.height - block.text_height) / 2, []
    if block.title and block.realm.thing:
        parts.append(_ground(block, block.realm.thing, size, legend.colour_of(block.realm.thing.maker), palette))
        left = centre - block.title.width / 2
        parts.append(_label(block.title, left * size, (y + TITLE_LINE / 2) * size, size, legend, palette, title=True))
        y += TITLE_LINE
    if block.within:
        parts.append(
            f'<text x="{centre * size:.1f}" y="{(y + WITHIN * 0.9) * size:.1f}" font-size="{size * WITHIN:.1f}" '
            f'text-anchor="middle" font-style="italic" fill="{palette.faint}">{plain(block.within)}</text>'
        )
        y += WITHIN * LINE
    for line in block.lines:
        for label, x in spread(line, centre, block.width - 4 * bool(block.title)):
            parts.append(_label(label, x * size, (y + LINE / 2) * size, size, legend, palette))
        y += LINE
    return f"<g>{''.join(parts)}</g>"


def _ground(block: Block, realm: Drawn, size: float, colour: str, palette: Palette) -> str:
    box = block.x * size, block.y * size, block.width * size, block.height * size
    margin = min(1.6, (block.height - block.text_height) / 2) * size
    shape = f'<path d="{outline(realm.kind, realm.id, box, margin, size)}"'
    edge = f'stroke="{colour}" stroke-width="{size * 0.08:.1f}"'
    if not realm.standing:
        return f'{shape} fill="none" {edge} stroke-dasharray="1 {size * 0.35:.1f}"/>'
    if realm.kind == "heavenly body":
        glow = f'stroke="{colour}" stroke-opacity=".06" stroke-width="{size * 0.6:.1f}"'
        return f'{shape} fill="{colour}" fill-opacity=".1" {glow}/>' if block.lines or block.within else ""
    if realm.kind == "plane":
        return f'{shape} fill="{colour}" fill-opacity=".07" {edge} stroke-dasharray="{size * 0.7:.1f} {size / 3:.1f}"/>'
    fill, shore = (palette.soil, palette.shore) if realm.kind == "land" else (palette.cave, palette.cave)
    return (
        f'{shape} fill="{fill}" stroke="{shore}" stroke-width="{size * 0.6:.1f}"/>'
        f'{shape} fill="{fill}"/>{shape} fill="{colour}" fill-opacity=".09" {edge} stroke-opacity=".85"/>'
    )


def _label(label: Label, x: float, y: float, size: float, legend: Legend, palette: Palette, title: bool = False) -> str:
    """``x`` is the left edge and ``y`` the middle, in pixels."""
    thing = label.thing
    if not thing:
        place = f'x="{x:.1f}" y="{y + size * 0.35:.1f}"'
        return f'<text {place} font-style="italic" fill="{palette.faint}">{label.text}</text>'
    size *= TITLE if title else 1
    colour, mark = legend.colour_of(thing.maker), legend.marks[thing.maker]
    start, length = x + GLYPH * size, ems(label.text) * size * (SERIF_SPREAD if title else 1)
    # Fonts differ, so a title is fitted to the room that was kept for it.
    face = f' font-family="{SERIF}" font-size="{size:.1f}" font-weight="bold" textLength="{length:.1f}"' * title
    fill = (colour if title else palette.ink) if thing.standing else palette.faint
    facts = [f"{thing.kind or 'made'} by {thing.maker}"] + ["twisted"] * thing.twisted
    facts += ["fallen"] * (not thing.standing)
    shines = thing.kind == "heavenly body" and thing.standing
    sign = orb(x + size * 0.3, y, size * 0.58, colour) if shines else glyph(thing.kind, x + size / 2, y, size, colour)
    return (
        f'<g data-thing="{thing.id}" data-name="{plain(thing.name)}">'
        f"<title>{plain(thing.name)}: {plain(', '.join(facts))}</title>"
        # A click between two letters would fall through to the scenery.
        f'<rect x="{start:.0f}" y="{y - size / 2:.0f}" width="{length:.0f}" height="{size:.0f}" fill-opacity="0"/>'
        + sign
        + f'<text x="{start:.1f}" y="{y + size * 0.35:.1f}" fill="{fill}"{face}>{plain(label.text)}</text>'
        f'<text x="{start + length + size * 0.12:.1f}" y="{y:.1f}" font-size="{size * MARK:.1f}" font-weight="bold" '
        f'fill="{colour}">{plain(mark)}</text>'
        + (twist(start, y, length, size, colour) if thing.twisted else "")
        + ("" if thing.standing else strike(start, y, length, size, palette.ink))
        + "</g>"
    )
