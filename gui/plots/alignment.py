"""L, H, M and the slope against the syllable's duration, with each group's line."""

from itertools import cycle

import numpy as np
import pyqtgraph as pg

from core.contours.description.alignment import REGRESSED, Alignment
from gui.plots.colours import SERIES, faded
from gui.plots.panel import SYMBOLS, Panel

_TITLES = ("Start, L", "End, H", "Size, M", "Slope")
_MOST_POINTS = 1500


class AlignmentPanel(Panel[Alignment]):
    narrowest_mm = 42

    def draw(self, shown: Alignment) -> None:
        durations = shown.rises.durations_ms[0]
        stride = 1 + len(durations) // (_MOST_POINTS + 1)
        is_divided = len(shown.groups) > 1
        for name, title in zip(REGRESSED, _TITLES, strict=True):
            unit, values = shown.measures[name]
            axes = self.add_axes(title, "Syllable (ms)", unit)
            for tokens, colour, symbol in zip(shown.groups.values(), cycle(SERIES), cycle(SYMBOLS)):
                own = tokens[np.isfinite(values[tokens])][::stride]
                points = durations[own], values[own]
                brush = faded(colour, 0.4)
                axes.addItem(
                    pg.ScatterPlotItem(*points, size=5, symbol=symbol, pen=None, brush=brush)
                )
            for (level, tokens), colour in zip(shown.groups.items(), cycle(SERIES)):
                line = shown.lines[level][name]
                ends = np.quantile(durations[tokens], [0, 1])
                heights = line.through[1] + line.slope * (ends - line.through[0])
                pen = pg.mkPen(colour if is_divided else self.ink, width=2)
                axes.plot(ends, heights, pen=pen, connect="finite")
        # A few very short rises would otherwise squeeze the slopes flat.
        if np.isfinite(values).any():
            axes.setYRange(0, 1.3 * np.nanquantile(values, 0.98))
        if is_divided:
            self.add_key(list(shown.groups), SYMBOLS.values())
