"""The measured contours and rises, before any model."""
