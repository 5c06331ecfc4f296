"""The Faust app: topics and agents, thin over the core."""
