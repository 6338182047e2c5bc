"""Run a chapter's cells in the page, as the reader has edited them."""
