"""Who has the floor: what the table's loop and the making of moves both keep track of in one sitting."""

from dataclasses import dataclass, field
from typing import Literal

from companion.session.dialogue import Dialogues
from companion.session.left_out import LeftOut
from companion.session.said import Said
from companion.session.speakers import Speakers


@dataclass
class Floor:
    now: float  # on the table's clock
    last_words: float  # when the open passage last had any, or a command was given
    at_once: bool = True  # nobody has talked since the last command
    page_tells: bool = False  # the page opened the passage and alone has told it, so its prose belongs there
    teller_is_a_guess: bool = False  # of the open myth
    sound: Literal["", "voice", "chimes", "none"] = ""  # as the table last asked for it
    dialogues: Dialogues = field(default_factory=Dialogues)
    speakers: Speakers = field(default_factory=Speakers)
    left_out: LeftOut = field(default_factory=LeftOut)
    said: Said = field(default_factory=Said)
