"""Writes reference.json: what statsmodels and SciPy make of the problems in regress_test.go.

Run it with Debian's python3-statsmodels: /usr/bin/python3 reference.py > reference.json

The stack loss data are in the public domain, and come with statsmodels. They are from K. A. Brownlee, Statistical
Theory and Methodology in Science and Engineering, 2nd edition, Wiley, 1965.
"""
import json

import numpy as np
import scipy
import scipy.optimize
import statsmodels.api as sm

cases = []


def case(name, x, y, coefficients, **more):
    plain = {key: np.asarray(value).tolist() for key, value in dict(x=x, y=y, coefficients=coefficients, **more).items()}
    cases.append(json.dumps(dict(name=name, **plain)))


data = sm.datasets.stackloss.load_pandas()
x, y = sm.add_constant(data.exog.values), data.endog.values
for tuning in 4.685, 4:
    fit = sm.RLM(y, x, M=sm.robust.norms.TukeyBiweight(tuning)).fit(conv="coefs", tol=1e-12, maxiter=1000)
    case(f"stack loss, bisquare {tuning}", x, y, fit.params,
         robust=True, tuning=tuning, scale=fit.scale, robustness=fit.weights)
weights = 1 / x[:, 1]
fit = sm.WLS(y, x, weights).fit()
case("stack loss, weighted", x, y, fit.params, weights=weights, scale=fit.scale ** 0.5)
case("stack loss, non-negative", x, y, scipy.optimize.nnls(x, y)[0], nonNegative=True)

random = np.random.RandomState(1)
for seed in range(3):
    x = random.poisson(3, (30, 10)) + random.poisson(5, (30, 1))
    y = np.round(x @ random.normal(0.5, 1, 10) + random.normal(0, 2, 30), 2)
    case(f"counts {seed}, non-negative", x, y, scipy.optimize.nnls(x, y)[0], nonNegative=True)

print('{"statsmodels": "%s", "scipy": "%s", "cases": [\n%s\n]}' % (sm.__version__, scipy.__version__, ",\n".join(cases)))
