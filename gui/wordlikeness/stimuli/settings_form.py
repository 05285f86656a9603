"""A control for each of the scoring settings."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from core.phonology.settings import Counts, ScoringSettings
from gui.widgets.controls import Choice, row

_ACROSS = 4
_FOR_WORDS = {"counts", "alpha", "nn_counts_homophones"}


class SettingsForm(QWidget):
    def __init__(self, changed: Callable[[str, object], object]) -> None:
        super().__init__()
        self.controls: dict[str, QCheckBox | QDoubleSpinBox | Choice[Counts]] = {}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setHorizontalSpacing(24)
        for place, setting in enumerate(fields(ScoringSettings)):
            label = setting.metadata["label"]
            report = partial(changed, setting.name)
            control: QCheckBox | QDoubleSpinBox | Choice[Counts]
            if isinstance(setting.default, bool):
                control = QCheckBox(label)
                control.toggled.connect(report)
            elif span := setting.metadata["span"]:
                control = QDoubleSpinBox(
                    decimals=4, minimum=span[0], maximum=span[1], singleStep=0.25
                )
                control.setKeyboardTracking(False)
                control.valueChanged.connect(report)
            else:
                control = Choice[Counts](report)
            control.setToolTip(
                f"{label}: {setting.metadata['meaning']}. Default: {setting.default}."
            )
            self.controls[setting.name] = control
            shown = control if isinstance(control, QCheckBox) else row(label, control)
            layout.addWidget(shown, *divmod(place, _ACROSS))

    def show_settings(self, settings: ScoringSettings, of_syllables: bool) -> None:
        for name, control in self.controls.items():
            control.setEnabled(of_syllables or name in _FOR_WORDS)
            with QSignalBlocker(control):
                if isinstance(control, QCheckBox):
                    control.setChecked(getattr(settings, name))
                elif isinstance(control, QDoubleSpinBox):
                    control.setValue(getattr(settings, name))
                else:
                    control.offer({counts: str(counts) for counts in Counts}, settings.counts)
