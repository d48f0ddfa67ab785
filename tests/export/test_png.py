import io
import struct

import av
import pytest

from companion.errors import CompanionError
from companion.export import publish
from companion.export.png import rendered
from companion.picture.lettering import FAMILY
from tests.export.awkward import saved_awkward_world
from tests.lore.worlds import saved_verdance


def pixels(png):
    with av.open(io.BytesIO(png)) as container:
        return next(container.decode(video=0)).to_ndarray(format="rgba")


@pytest.mark.slow
def test_the_map_is_print_sized_and_replaces_only_its_own_file(tmp_path):
    saved_verdance(game := tmp_path / "game")
    saved_awkward_world(other := tmp_path / "other")
    publish(game, out := tmp_path / "map.png")
    png = out.read_bytes()
    assert min(struct.unpack(">II", png[16:24])) >= 3000
    assert pixels(png)[::50, ::50, :3].std() > 20
    publish(game, out)
    with pytest.raises(CompanionError, match="another game"):
        publish(other, out)
    out.write_bytes(png[:-20] + bytes(20))
    with pytest.raises(CompanionError, match="left alone"):
        publish(game, out)


def test_names_are_lettered_in_the_maps_own_type():
    def drawn(family):
        text = f'<text y="30" font-size="30" font-weight="700" font-family="{family}">Farshore</text>'
        return pixels(rendered(f'<svg xmlns="http://www.w3.org/2000/svg" width="160" height="40">{text}</svg>'))

    assert drawn(FAMILY)[..., 3].any()
    assert (drawn(FAMILY) != drawn(FAMILY.replace("Alegreya", "Missing"))).any()
