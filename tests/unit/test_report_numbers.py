import numpy as np
import pandas as pd
import pytest

from crcsig.report.numbers import cells


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([0.6, 1, 0, np.nan], ["0.600", "1.000", "0.000", ""]),
        ([0.5, 3.2e-9], ["0.5", "3.2e-09"]),
        ([-3.434, 12.0], ["\u22123.43", "12.00"]),
        ([17700.0, np.nan], ["17,700", ""]),
        ([True, False], ["yes", "no"]),
        (["NKX6-3", "-"], ["NKX6-3", "-"]),
    ],
)
def test_a_column_is_rounded_alike_unless_that_would_hide_a_small_value(values, shown):
    assert [text for (text,) in cells(pd.DataFrame({"column": values}))] == shown
