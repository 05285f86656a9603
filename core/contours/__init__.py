"""F0 rises: measuring them in recordings, and the weighted-constraint model of them."""
