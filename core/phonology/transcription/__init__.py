"""Reading, writing and typing a transcription in any notation."""
