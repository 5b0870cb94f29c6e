"""Results of other papers, as a reader would state them. The plugin collects each."""

from derivations import Line, Theorem

# "Least Squares Generative Adversarial Networks", by Mao, Li, Xie, Lau, Wang and Smolley.
least_squares_gan = Theorem(
    "The optimal least-squares discriminator",
    risk="p*(D - b)**2/2 + q*(D - a)**2/2",
    variable="D",
    assume=["p > 0", "q > 0"],
    minimizer="(b*p + a*q)/(p + q)",
)

# "A Decision-Theoretic Generalization of On-Line Learning and an Application to Boosting", by Freund and
# Schapire.
adaboost = Theorem(
    "AdaBoost's step, and its bound",
    risk="(1 - eps)*exp(-alpha) + eps*exp(alpha)",
    variable="alpha",
    assume="0 < eps < 1",
    minimizer="log((1 - eps)/eps)/2",
    minimum="2*sqrt(eps*(1 - eps))",
    steps=[Line("2*sqrt(eps*(1 - eps)) <= exp(-2*(1/2 - eps)**2)", "Each round shrinks the error")],
)

# "XGBoost: A Scalable Tree Boosting System", by Chen and Guestrin.
leaf_weight = Theorem(
    "The best weight of a leaf",
    risk="Sum(g[i]*w + h[i]*w**2/2, (i, 1, n)) + lam*w**2/2",
    variable="w",
    assume=["h[i] >= 0", "lam > 0"],
    minimizer="-Sum(g[i], (i, 1, n))/(Sum(h[i], (i, 1, n)) + lam)",
    minimum="-Sum(g[i], (i, 1, n))**2/(2*(Sum(h[i], (i, 1, n)) + lam))",
)

# "Regression Shrinkage and Selection via the Lasso", by Tibshirani.
soft_threshold = Theorem(
    "The lasso in one coordinate",
    risk="(b - z)**2/2 + gamma*abs(b)",
    variable="b",
    assume="gamma > 0",
    minimizer="sign(z)*max(abs(z) - gamma, 0)",
)

# "Variance Reduction Techniques for Gradient Estimates in Reinforcement Learning", by Greensmith, Bartlett
# and Baxter.
baseline = Theorem(
    "The best constant baseline",
    risk="E[(G*(Q - b))**2]",
    variable="b",
    assume="E[G**2] > 0",
    minimizer="E[G**2*Q]/E[G**2]",
)

# "A New Interpretation of Information Rate", by Kelly.
kelly = Theorem(
    "The fraction to bet",
    objective="p*log(1 + s) + (1 - p)*log(1 - s)",
    variable="s",
    assume="0 < p < 1",
    maximizer="2*p - 1",
    maximum="log(2) + p*log(p) + (1 - p)*log(1 - p)",
)
