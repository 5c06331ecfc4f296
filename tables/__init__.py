"""The RocksDB tables: keys, encodings and the format version."""
