"""From files and raw text to documents."""
