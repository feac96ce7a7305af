"""The search for an ordered decision diagram, and for the order of its variables.

Mistakes come from random draws, and then from points near recent mistakes and along new edges. A
query answers for every output, so each also tries the points that the others have paid for.

A diagram that grows wide starts again from its old mistakes, in the order that the other outputs'
diagrams suggest, if that suits it. Or else each input is tried at other levels, weighing a node by
how many inputs reach it, and the search starts again if that gains 5%.

A half-learned diagram flatters its own order. If it stays wide, the search reads many truth tables
of five inputs from the function itself, and takes the order that suits them best. At first it
judges the tables of all outputs together, and if that fails, those of the one.
"""
