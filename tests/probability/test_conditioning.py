"""Conditional expectations, independence, and the inequalities that hold outcome by outcome."""

import sympy
from kernel.scene import each, verdict


@each("""
    E[E[X|Y]] = E[X]
    E[E[X|Y, Z]|Y] = E[X|Y]
    Var(X) = E[Var(X|Y)] + Var(E[X|Y])
    E[X*Y|Y] = Y*E[X|Y]
    E[P(Y=1|X)] = P(Y=1)
    E[X] = E[X|A]*P(A) + E[X|~A]*P(~A)
    E[eps*X] = 0; E[eps|X] = 0
    Var(Y) = Var(g(X)) + E[eps**2]; Y = g(X) + eps; E[eps|X] = 0
    E[(Y - f(X))**2] = E[(g(X) - f(X))**2] + s**2; Y = g(X) + eps; E[eps|X] = 0; Var(eps|X) = s**2
    E[(Y - g(X))**2] >= E[(Y - E[Y|X])**2]
    E[X|Y] = E[X]; independent(X, Y)
    Var(X + Y) = Var(X) + Var(Y); independent(X, Y)
    Var(X + Y + Z) = Var(X) + Var(Y) + Var(Z); independent(X, Y); independent(X, Z); independent(Y, Z)
    Var(Sum(X[i], (i, 1, n))/n) = s/n; Cov(X[i], X[j]) = 0; i != j; Var(X[i]) = s; n >= 1
    Var(X) <= (b - a)**2/4; a <= X <= b
    Sum(P(y=k), (k, 1, n)) <= 1
    X = E[X]; Var(X) = 0
    X = 0; X >= 0; E[X] = 0
    f(X) = E[Y|X]; E[(Y - f(X))**2] <= E[(Y - E[Y|X])**2]; random(X)
    P(A & B) = P(A)*P(B); independent(A, B)
    E[(y - F)**2|x]*P(x) = (1 - F)**2*P(y=1 & x) + F**2*P(y=0 & x); y in {0, 1}; constant(F)
    E[Sum(X[i], (i, 1, n))/n] = mu; E[X[i]] = mu; n >= 1
    E[y**2] = 1; y in {-1, 1}
    P(X >= a) <= E[X]/a; X >= 0; a > 0
    P(abs(X - E[X]) >= a) <= Var(X)/a**2; a > 0
    P(abs(X - E[X]) >= k*sqrt(Var(X))) <= 1/k**2; k > 0; Var(X) > 0
    P(abs(X - mu) < t) >= 1 - sigma**2/t**2; t > 0; E[X] = mu; Var(X) = sigma**2
    P(X >= a) <= exp(-t*a)*E[exp(t*X)]; t > 0
    P(X >= a) <= E[g(X)]/g(a); increasing(g); g(X) >= 0; g(a) > 0
    E[exp(X)] >= exp(E[X])
    E[g(X)] >= g(E[X]); convex(g)
    abs(E[X]) <= E[abs(X)]
    Cov(X, Y)**2 <= Var(X)*Var(Y)
    Sum(p[i]*exp(x[i]), (i, 1, n)) >= exp(Sum(p[i]*x[i], (i, 1, n))); p[i] >= 0; Sum(p[i], (i, 1, n)) = 1
""")
def test_law_is_proved(case):
    assert verdict(case).status == "proved"


@each("""
    E[E[X|Y]] = E[Y]
    E[X|Y] = E[X]
    E[X|Y] = X
    Var(Y) = Var(X) + E[eps**2]; Y = X + eps; E[eps] = 0
    E[X|Y] = E[X|Y, Z]
    Var(X) = E[Var(X|Y)]
    Var(X - Y) = Var(X) - Var(Y); independent(X, Y)
    E[X*Z] = E[X]*E[Z]; independent(X, Y)
    Var(X + Y + Z) = Var(X) + 2*Var(Y) + Var(Z); independent(X, Y); independent(X, Z); independent(Y, Z)
    Var(X) <= 1/5; 0 <= X <= 1
    Sum(P(y=k), (k, 1, n)) < 1
    X = 0; E[X] = 0
    E[X[1]*X[2]] = E[X[1]]*E[X[2]]
    P(X >= a) <= E[X]/a; a > 0
    P(X >= a) <= E[X]/a**2; X >= 0; a > 0
    P(X >= a) <= exp(-t*a)*E[exp(t*X)]
    P(X >= a) <= E[X**2]/a**2; a != 0
    E[exp(X)] <= exp(E[X])
    E[g(X)] >= g(E[X])
    E[g(X)] <= g(E[X]); convex(g)
""")
def test_false_law_is_refuted(case):
    assert verdict(case).status == "refuted"


def test_what_is_conditioned_on_reveals_its_stage_in_a_counterexample():
    found = {name: sympy.sympify(value) for name, value in verdict("E[X|Y] = E[X]").counterexample.items()}
    rows = list(zip(found["X"], found["Y"], found["with probabilities"], strict=True))
    seen = [(x, chance) for x, y, chance in rows if y == found["Y"][found["failing in outcome"] - 1]]
    assert sum(x * chance for x, chance in seen) / sum(chance for _, chance in seen) != found["E[X]"]
    assert sum(x * chance for x, _, chance in rows) == found["E[X]"]


def test_conditions_are_in_the_names_that_the_user_wrote():
    assert verdict("E[log(X)] <= E[X]").provided[0] == "X > 0"
