"""The tuned Harmonic Sieve: boosting over parities, on one growing design.

Each stage takes these steps, on about 1.4 times the points of the stage before.

1. ``relevance`` bisects two points that agree on the known variables but not in their answers, to a
   new variable (BJT 5.4).
2. ``training`` buys the points ``R p + s``, for every p of k bits and some random shifts s. No
   answer is thrown away when k rises. Each new column of R is the one among eight that best parts
   the known frequencies, since those that share a bucket cannot be decoded.
3. ``margins`` moves all weights together, by conjugate gradients on the squared hinge loss with a
   small ridge penalty. A point's slack is its boosting weight.
4. ``weak`` reads the transform of the weighted labels. It tests each neighbour of a known parity,
   which does most of the work on DNF. It also decodes, since a bucket's index and its sign at each
   shift are linear equations in its dominant frequency.
5. ``holdout`` estimates the error on points outside the training set.

The vote has at most 262,144 parities, and at most 2^26 over the number of shifts, which matters
past about 120 relevant variables. A term of w literals takes up to 2^w parities, and random DNF
take 15 to 20 queries for each. A coefficient c with no heavy neighbour takes about r / c^2 queries,
for r relevant variables. A flat spectrum has nothing to find. A training point keeps a byte
of the run's room, and takes about 12 while its output is fitted. Decoding is cubic in r, and the
search for variables ends at 6,000.
"""
