"""The rescorer: overlaps, judgements, instances, and their publication."""
