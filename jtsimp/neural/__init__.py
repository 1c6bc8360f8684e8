"""The model engine: labels, encoding and CTranslate2."""
