"""The language, with no policy: tokens, sentence bounds, inflection, glyphs, dates and numbers."""
