"""Mine named entities from a stream of URLs and titles."""
