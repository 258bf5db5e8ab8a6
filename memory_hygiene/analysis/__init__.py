"""Reads a store once. Rules, proposals and reports all work from the resulting Study."""
