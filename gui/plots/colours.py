"""The plots' colours."""

from PySide6.QtGui import QColor

BLUE = "#2B8CC4"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
GREY = "#8C8C8C"
SERIES = (BLUE, ORANGE, GREEN, "#CC79A7", VERMILION, "#56B4E9", "#B8A900", GREY)
"""After Okabe & Ito, for colour-blind readers, and visible on white and on black."""

GREYS = dict(zip(SERIES, (30, 150, 85, 195, 60, 120, 175, 160), strict=True))
"""Their lightness in greyscale, with neighbours far apart."""


def faded(colour: str | QColor, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made
