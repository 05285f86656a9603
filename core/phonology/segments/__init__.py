"""IPA symbols, tones and features, and the syllables and words that they make."""
