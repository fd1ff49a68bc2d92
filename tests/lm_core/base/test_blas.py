import pytest

from lm_core.base.blas import one_blas_thread, thread_controls


@pytest.mark.skipif(not thread_controls(), reason="NumPy does not lead to an OpenBLAS here")
def test_the_limit_lasts_until_its_last_holder_is_done():
    threads, _ = thread_controls()
    usual = threads()
    with one_blas_thread():
        with one_blas_thread():
            assert threads() == 1
        assert threads() == 1
    assert threads() == usual
