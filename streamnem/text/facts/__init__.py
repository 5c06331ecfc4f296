"""Open facts, after CREATE (Bhattarai and Rus, 2013), with parse paths as a fourth kind of pattern."""
