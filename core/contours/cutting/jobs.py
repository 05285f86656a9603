"""The jobs of cutting recordings of a word list, and of writing their TextGrids."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.contours.corpus.source import Source, find_files
from core.contours.corpus.syllables import Interval
from core.contours.cutting.pieces import CutRecording
from core.contours.cutting.word_list import WordList
from core.errors import InputError
from core.pool import ChildModule, Pool, in_batches
from core.progress import Progress, Update

if TYPE_CHECKING:
    from core.contours.corpus import textgrids
    from core.contours.cutting import detection
else:
    textgrids = ChildModule("core.contours.corpus.textgrids")
    detection = ChildModule("core.contours.cutting.detection")


def open_word_list(source: Source, progress: Progress) -> WordList:
    sounds = [files.sound for files in find_files(source, progress) if files.sound]
    if not sounds:
        raise InputError(f"{source.folder} holds no sound (WAV, FLAC, AIFF, m4a or MP3).")
    return WordList(source.absolute(), tuple(map(CutRecording, sounds)))


def cut_at_pauses(word_list: WordList, pool: Pool, progress: Progress) -> WordList:
    folder = word_list.source.folder
    tasks = [partial(detection.cut_recording, folder, one.name) for one in word_list.recordings]
    answers = in_batches(tasks, pool, progress)
    recordings = tuple(one for one in answers if isinstance(one, CutRecording))
    problems = tuple(str(one) for one in answers if isinstance(one, InputError))
    if not any(one.pieces for one in recordings):
        raise InputError(
            " ".join([f"No speech between pauses was found in {folder}.", *problems[:3]])
        )
    return replace(word_list, recordings=recordings, is_cut=True, problems=problems)


def write_textgrids(word_list: WordList, folder: Path, progress: Progress) -> Source:
    """None replaces a file. Returns where the sounds and their TextGrids then are."""
    paths = [(folder / one.name).with_suffix(".TextGrid") for one in word_list.recordings]
    if taken := next((path for path in paths if path.exists()), None):
        raise InputError(f"{taken} is already there, and would be lost. Choose another folder.")
    for place, (recording, names) in enumerate(
        zip(word_list.recordings, word_list.names, strict=True)
    ):
        progress(Update(place / len(paths)))
        named = [(one, name) for one, name in zip(recording.pieces, names, strict=True) if name]
        tiers = {
            "word": tuple(Interval(one.start_s, one.end_s, name) for one, name in named),
            "rime": tuple(Interval(one.rime_s, one.end_s, "V") for one, _ in named),
        }
        textgrids.write_tiers(paths[place], tiers, recording.duration_s)
    return replace(word_list.source, encoding=None, textgrid_folder=folder)
