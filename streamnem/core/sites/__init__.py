"""The site miner: URL patterns, then templates, then evidence. Also live matching."""
