"""Helping a clerk to check: findings for `--check`, and the review page."""
