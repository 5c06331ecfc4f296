"""Input: from the files and messages that crawlers and people write to clean pages and seeds."""
