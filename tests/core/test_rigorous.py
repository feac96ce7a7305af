import time
from concurrent.futures import ThreadPoolExecutor

import flint

from dnflearn.base import rigorous


def test_threads_keep_their_own_precision_and_leave_the_users():
    def precision_seen(precision):
        def expression():
            time.sleep(0.002)  # Lets the other threads in.
            return rigorous.ball(flint.ctx.prec)

        return rigorous.enclose(expression, precision)[0]

    before, precisions = flint.ctx.prec, list(range(100, 120))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(precision_seen, precisions)) == precisions
    assert flint.ctx.prec == before
