"""The search for an ordered decision diagram, and for the order of its variables.

Mistakes come from random draws, and then from points near recent mistakes and along new edges. As
the diagram grows, each input is tried at other levels, weighing a node by how many inputs reach it.
If that gains 5%, the search starts again from its old mistakes, and then its old samples.
Before a certificate, an output also tries the others' mistakes and draws, which are paid for.

A half-learned diagram flatters its own order. If it stays wide, the search reads many truth tables
of five inputs from the function itself, and takes the order that suits them best. A query answers
for every output, so the first order tried is the one that suits the tables of them all.
"""
