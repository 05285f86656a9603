"""pyqtgraph panels."""
