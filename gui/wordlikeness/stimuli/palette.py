"""The language's own symbols, the IPA chart and the tone pad."""

import unicodedata
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetrics, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from core.phonology.lexicons.lexicon import SyllableLexicon
from core.phonology.segments.tones import TONE
from core.phonology.stimuli.stimulus_list import Stimuli
from gui.fonts import ipa_font
from gui.wordlikeness.stimuli.sheet import keyboard_for
from gui.wordlikeness.stimuli.tone_pad import TonePad

_PLACES = "bilab lab-d dent alv p-alv retro palat velar uvul phar glot"
_CONSONANTS = {
    "plosive": "pb····td··ʈɖcɟkɡqɢ··ʔ·",
    "nasal": "·m·ɱ···n···ɳ·ɲ·ŋ·ɴ····",
    "trill": "·ʙ·····r·········ʀ····",
    "tap": "···ⱱ···ɾ···ɽ··········",
    "fricative": "ɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦ",
    "lat. fric.": "······ɬɮ··············",
    "approx.": "···ʋ···ɹ···ɻ·j·ɰ······",
    "lateral": "·······l···ɭ·ʎ·ʟ······",
}
_VOWELS = ("iy·ɨʉ·ɯu", "·ɪʏ···ʊ·", "eø·ɘɵ·ɤo", "····ə···", "·ɛœ·ɜɞʌɔ", "·æ···ɐ··", "··aɶ··ɑɒ")
_OTHERS = (
    "wʍɥɕʑɫ",
    "ɓɗʄɠʛɺ",
    "ʘǀǃǂǁɧ",
    "ɿʅɚʜʢʡ",
    "ʰʷʲˠˤʼ",
    "ːˑ\u0303\u0329\u032f\u0325",
    "\u031a\u0361\u032a\u0324\u0330˞",
)
_GAP = "·"
_OWN_IN_A_ROW = 46


class Palette(QScrollArea):
    symbol_picked = Signal(str)
    tone_picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidgetResizable(True)
        self._font = ipa_font(1.25)
        self._side = round(QFontMetrics(self._font).horizontalAdvance("m") * 1.62)
        self._own: list[list[str]] = []
        self._own_keys = QWidget()
        self.tone_pad = TonePad()
        self.tone_pad.drawn.connect(self.tone_picked)
        consonants = self._keys(list(_CONSONANTS.values()))
        stripes = []
        for place in range(0, len(_PLACES.split()), 2):
            stripe = QWidget(autoFillBackground=True)
            stripe.setBackgroundRole(QPalette.ColorRole.Base)
            consonants.addWidget(stripe, 0, 1 + 2 * place, 1 + len(_CONSONANTS), 2)
            stripes.append(stripe)
        for row, manner in enumerate(_CONSONANTS, start=1):
            consonants.addWidget(self._caption(f"{manner} "), row, 0, Qt.AlignmentFlag.AlignRight)
        for place, name in enumerate(_PLACES.split()):
            consonants.addWidget(self._caption(name), 0, 1 + 2 * place, 1, 2)
        pad = QGridLayout()
        pad.addWidget(self.tone_pad, 1, 1)
        charts = QHBoxLayout()
        charts.addLayout(consonants)
        for name, grid in {
            "vowels": self._keys(_VOWELS),
            "others": self._keys(_OTHERS),
            "tone pad": pad,
        }.items():
            grid.addWidget(self._caption(name), 0, 1, 1, -1)
            grid.setRowStretch(grid.rowCount(), 1)
            charts.addStretch()
            charts.addLayout(grid)
        contents = QWidget()
        self._layout = QVBoxLayout(contents)
        self._layout.setContentsMargins(6, 4, 6, 0)
        self._layout.setSpacing(2)
        self._layout.addWidget(self._own_keys)
        self._layout.addLayout(charts)
        self._layout.addStretch()
        self.setWidget(contents)
        for stripe in stripes:
            stripe.lower()

    def show_symbols(self, stimuli: Stimuli) -> None:
        groups = stimuli.score_cache.notations.symbols
        if groups == self._own:
            return
        self._own = groups
        old = self._own_keys
        self._own_keys = QWidget()
        tones = groups[-1] if isinstance(stimuli.lexicon, SyllableLexicon) else []
        lines = QVBoxLayout(self._own_keys)
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(0)
        symbols = [symbol for group in groups for symbol in (*group, "")]
        for start in range(0, len(symbols) - 1, _OWN_IN_A_ROW):
            line = QHBoxLayout()
            for symbol in symbols[start : start + _OWN_IN_A_ROW]:
                if symbol:
                    key = self._key(
                        symbol, is_tone=symbol in tones and bool(TONE.fullmatch(symbol))
                    )
                    key.setAutoRaise(False)
                    line.addWidget(key)
                else:
                    line.addSpacing(8)
            line.addStretch()
            lines.addLayout(line)
        self._layout.replaceWidget(old, self._own_keys)
        old.setParent(None)
        keyboard = keyboard_for(stimuli)
        for key in self.findChildren(QToolButton):
            symbol = key.accessibleName()
            keys = keyboard.keys_for(symbol)
            name = unicodedata.name(symbol, "").lower() if len(symbol) == 1 else ""
            key.setToolTip("\n".join(filter(None, [name, keys and f"Keys: {keys}"])))

    def _keys(self, rows: Sequence[str]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(0)
        for row, symbols in enumerate(rows, start=1):
            for column, symbol in enumerate(symbols, start=1):
                grid.setColumnMinimumWidth(column, self._side)
                if symbol != _GAP:
                    grid.addWidget(self._key(symbol), row, column)
        return grid

    def _key(self, symbol: str, is_tone: bool = False) -> QToolButton:
        key = QToolButton()
        shown = f"◌{symbol}" if unicodedata.combining(symbol[0]) else symbol
        key.setText(shown.replace("&", "&&"))
        key.setAccessibleName(symbol)
        key.setFont(self._font)
        key.setAutoRaise(True)
        key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        width = QFontMetrics(self._font).horizontalAdvance(key.text()) + 7
        key.setFixedSize(max(width, self._side), self._side)
        picked = self.tone_picked if is_tone else self.symbol_picked
        key.pressed.connect(partial(picked.emit, symbol))
        return key

    def _caption(self, text: str) -> QLabel:
        label = QLabel(text)
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        font = label.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        label.setFont(font)
        return label
