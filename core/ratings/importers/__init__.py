"""What experiment platforms export, read as one long table of ratings."""
