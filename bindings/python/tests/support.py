import enum
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import btlang

REPOSITORY = Path(__file__).parents[3]


class Gait(enum.Enum):
    WALK = 9
    RUN = 5


class Place(NamedTuple):
    x: btlang.Float32
    y: btlang.Float32


@dataclass
class Route:
    way: str

    def __bt_save__(self):
        return self.way.encode()

    @classmethod
    def __bt_restore__(cls, saved):
        return cls(saved.decode())


class Secret:
    """An object that only `pickle` can save."""


def linked(host, text):
    return host.link(btlang.parse(host.declarations() + text))
