"""The pages of a contour study."""
