"""The book on Binder."""
