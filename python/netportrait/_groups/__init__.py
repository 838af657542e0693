"""Tests of groups of graphs, and of their nodes."""
