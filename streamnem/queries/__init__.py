"""Questions put to a state. The HTTP interface and the command line ask the same ones.

A query is a function of a state and one struct of parameters. `catalog` gives each its path.
"""
