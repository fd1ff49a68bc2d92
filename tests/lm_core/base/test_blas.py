from threadpoolctl import threadpool_info

from lm_core.base.blas import one_blas_thread


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_lasts_until_its_last_holder_is_done():
    usual = threads()
    with one_blas_thread():
        with one_blas_thread():
            assert threads() <= {1}
        assert threads() <= {1}
    assert threads() == usual
