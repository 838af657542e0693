"""From the graph types that users hold to the core's."""
