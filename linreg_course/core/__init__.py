"""The statistics, in the letters of the book. Rounding is left to `_numerics`.

Read `models`, which makes a fit, then `inference`, which has the formulas of Parts I
and II, then `fit`, with tables and influence. `laws` has the quantiles and p-values;
`anova`, `comparison`, `ellipsoid` and `sandwich` each have one topic. `results`,
`display` and `dataframe` only hold and print the answers.
"""
