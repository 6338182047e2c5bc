"""Show results in files, notebooks and pages. No mathematics lives here."""
