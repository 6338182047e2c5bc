"""What builds, checks and publishes the book. None of it ships with the library."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
