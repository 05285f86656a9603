"""The shapes of all the tones, which need no model."""
