"""Reading aids, added to a sentence after it is rewritten."""
