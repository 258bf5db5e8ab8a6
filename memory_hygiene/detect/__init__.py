"""The four detectors: stale text, repeats, poison and secrets. Each is a pure function of text."""
