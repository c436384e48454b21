"""From a file to a corpus: unpack, decode, parse, check the labels, align with the gold."""
