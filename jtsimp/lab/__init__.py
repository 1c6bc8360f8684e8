"""Building and measuring what the filter uses. The filter never imports this package."""
