"""From files and tables to networks."""
