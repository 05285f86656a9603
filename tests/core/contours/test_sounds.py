"""Any format, channel or blemish of the same speech gives the same landmarks."""

import numpy as np
import parselmouth
import pytest

from core.contours.corpus.sounds import SoundFile
from core.errors import InputError
from tests.core.contours.test_measuring import measured
from tests.making import RATE, encode, read_sound, voice, write_sound, write_utterance


@pytest.fixture
def samples(tmp_path):
    write_utterance(tmp_path / "a")
    return read_sound(tmp_path / "a.wav")


@pytest.fixture
def clean(samples, pool, tmp_path):
    return pytest.approx(measured(pool, tmp_path).tokens[0].numbers, abs=1)


def lag(one, other):
    size = 2 * max(len(one), len(other))
    peak = np.fft.irfft(np.fft.rfft(one, size) * np.fft.rfft(other, size).conj()).argmax()
    return (peak + size // 2) % size - size // 2


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".flac", ".aiff"])
def test_another_format_gives_the_same_landmarks(samples, clean, pool, tmp_path, suffix):
    (tmp_path / "a.wav").unlink()
    encode(tmp_path / f"a{suffix}", samples)
    assert measured(pool, tmp_path).tokens[0].numbers == clean


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_an_mp3_keeps_time_with_a_textgrid_made_on_the_original_or_in_praat(tmp_path, rate):
    noise = np.random.default_rng(1).normal(0, 0.1, 2 * rate)
    path = encode(tmp_path / "a.mp3", noise, rate)
    assert lag(SoundFile(path, "", 2.0).part(0, 2).channel(1), noise) == 0
    in_praat = parselmouth.Sound(str(path))
    assert lag(in_praat.values[0], noise) > 1000
    assert (
        lag(SoundFile(path, "", in_praat.duration).part(0, 2).channel(1), in_praat.values[0]) == 0
    )


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".flac"])
def test_a_part_of_a_long_file_lies_where_it_should(tmp_path, suffix):
    noise = np.random.default_rng(1).normal(0, 0.1, 140 * RATE)
    path = encode(tmp_path / f"a{suffix}", noise)
    assert suffix != ".mp3" or path.stat().st_size > 2_000_000
    assert lag(SoundFile(path, "", 140).part(131, 132).channel(1), noise[131 * RATE :][:RATE]) == 0


@pytest.mark.parametrize("own", [1, 2])
def test_the_labelled_talker_is_found_on_either_channel(samples, clean, pool, tmp_path, own):
    louder = 1.5 * voice([(0, 130), (0.5, 100), (1.1, 140)], 1.1)
    write_sound(tmp_path / "a.wav", *([samples, louder] if own == 1 else [louder, samples]))
    found = measured(pool, tmp_path)
    assert found.tokens[0].numbers == clean
    assert f"The channel was {own}." in found.method()
    assert measured(pool, tmp_path, channel=3 - own).medians_hz[tmp_path.name] < 140
    with pytest.raises(InputError, match="No recording has a channel 3"):
        measured(pool, tmp_path, channel=3)


def test_a_click_in_a_quiet_file_changes_nothing(samples, clean, pool, tmp_path):
    quiet = samples / 100
    quiet[400:440] = 0.99
    write_sound(tmp_path / "a.wav", quiet)
    assert measured(pool, tmp_path).tokens[0].numbers == clean


def test_rumble_changes_nothing(samples, clean, pool, tmp_path):
    rumble = 0.5 * np.sin(2 * np.pi * 25 * np.arange(len(samples)) / RATE)
    write_sound(tmp_path / "a.wav", samples / 10 + rumble)
    assert measured(pool, tmp_path).tokens[0].numbers == clean


def test_a_voice_without_its_fundamental_is_tracked_unfiltered(pool, tmp_path):
    write_utterance(tmp_path / "a", floor_hz=240)
    samples = read_sound(tmp_path / "a.wav")
    spectrum = np.fft.rfft(samples)
    spectrum[np.fft.rfftfreq(len(samples), 1 / RATE) < 650] *= 0.001
    write_sound(tmp_path / "a.wav", np.fft.irfft(spectrum, len(samples)))
    found = measured(pool, tmp_path)
    assert found.tokens[0].numbers[3:] == pytest.approx([150, 330, 60], abs=10)
    assert "raw autocorrelation" in found.method()


def test_a_title_in_another_encoding_is_no_obstacle(samples, clean, pool, tmp_path):
    data = (tmp_path / "a.wav").read_bytes()
    title = b"INFO" + b"INAM" + (4).to_bytes(4, "little") + "声调".encode("gbk")
    data = data[:36] + b"LIST" + len(title).to_bytes(4, "little") + title + data[36:]
    (tmp_path / "a.wav").write_bytes(data[:4] + (len(data) - 8).to_bytes(4, "little") + data[8:])
    assert measured(pool, tmp_path).tokens[0].numbers == clean


def test_a_playlist_under_a_sounds_name_opens_no_other_file(samples, tmp_path):
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile a.wav\n")
    with pytest.raises(InputError, match="cannot be read as a sound"):
        SoundFile(tmp_path / "list.wav", "list.wav")
