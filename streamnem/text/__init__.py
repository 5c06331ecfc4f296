"""The text methods: mentions, facts and relation kinds. They need the extra `text`."""
