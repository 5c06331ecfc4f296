"""The mining method. It imports no Faust, Kafka, RocksDB or HTTP code."""
