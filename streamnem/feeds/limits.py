"""The limits on input, and the reason given for a record that passes one."""

MAX_URL = 8192
MAX_TITLE = 2000
MAX_RECORD_BYTES = 16 * 1024 * 1024
MAX_NESTING = 100

# How much is read at a time.
PIECE_BYTES = 256 * 1024

LONG_URL = f"URL longer than {MAX_URL:,} characters"
LONG_TITLE = f"title longer than {MAX_TITLE:,} characters"
LARGE_RECORD = f"line or record larger than {MAX_RECORD_BYTES >> 20} MiB"
DEEP_JSON = f"JSON nested deeper than {MAX_NESTING} levels"
