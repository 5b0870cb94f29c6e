"""The standard arguments of lecture notes are found within the small budget that `check` gives a step."""

import pytest
from kernel.scene import each

from derivations.kernel import rules
from derivations.proving.claims import judge, read_claim
from derivations.search.decision import new_session

SHORT = {
    "@i": "(i, 1, n)",
    "@j": "(j, 1, n)",
    "@k": "(k, 0, oo)",
    "@uv": "u in Vectors(d); v in Vectors(d)",
    "@Xe": "X in Matrices(n, d); e in Vectors(n); random(e)",
}


def judged(case, budget=10_000):
    for short, text in SHORT.items():
        case = case.replace(short, text)
    claim, *assumptions = case.split(";")
    return judge(new_session(budget, 600), read_claim(claim, assumptions), quick=True, likely=True)


@each("""
    log(Product(y[i]**t[i]*(1 - y[i])**(1 - t[i]), @i)) = Sum(t[i]*log(y[i]) + (1 - t[i])*log(1 - y[i]), @i)
    log(Product(q[i], @i)/(p*Product(r[i], @i))) = -log(p) + Sum(log(q[i]/r[i]), @i)
    Sum(t[j]*diff(log(y(j, z)), z), @j) = Sum(t[j]/y(j, z)*diff(y(j, z), z), @j)
    Sum(log(q[i]/r[i]), @i) = Sum(log(q[i]/r[i]), (i, 2, n)) + log(q[1]/r[1]); n >= 1
    Sum(log(q[i]/q[i - 1]), (i, 2, n)) = log(q[n]/q[1]); n >= 2
    E[Product(exp(l*X[j]), @j)] = E[exp(l*Sum(X[j], @j))]
    E[sqrt(Sum(X[j], @j))**2] = Sum(E[X[j]], @j)
    x**a*x**b = x**(a + b)
    diff(f(z[1]), z[1]) - diff(2*f(z[1]), z[1])/2 = 0
    Sum(t[j], @j) = t[m] + Sum(Piecewise((t[j]/y[j]*y[j], j != m), (0, True)), @j); 1 <= m <= n
    Sum(Sum(Piecewise((Cov(Z[i], Z[j]), j = i), (0, True)), @j), @i) = Sum(Var(Z[i]), @i)
    Sum(x**k, @k) = 1/(1 - x)
    Sum(l**k/factorial(k), @k) + Sum((-l)**k/factorial(k), @k) = 2*Sum(l**(2*k)/factorial(2*k), @k)
    Sum(l**(2*k)/(2**k*factorial(k)), @k) = exp(l**2/2)
    P(Abs(X) >= d) <= E[Abs(X)]/d; d > 0
    P(Abs(X) >= d) <= E[X**4]/d**4; d > 0
    P(X >= t) <= E[exp(l*X)]/exp(l*t); l > 0
    P(Abs(X) > e) = P(X < -e) + P(X > e); e > 0
    E[Y | R = 1] = E[Y*R]/P(R = 1); R in {0, 1}
    E[sqrt(X)] <= sqrt(E[X])
    E[log(X)] <= log(E[X])
    E[exp(X)] >= exp(E[X])
    Abs(Sum(a[i]*b[i], @i))/n + c <= Sum(Abs(a[i])*Abs(b[i]), @i)/n + c
    Sum(sqrt(a[i]), @i) <= sqrt(n*Sum(a[i], @i))
    c*norm(u + v) + a <= c*(norm(u) + norm(v)) + a; c > 0; @uv
    Sum(u.T@x[i], @i)/n <= Sum(norm(u)*norm(x[i]), @i)/n; x[i] in Vectors(d); @uv
    E[norm(u)] <= sqrt(E[norm(u)**2]); random(u); @uv
    norm(E[u]) <= E[norm(u)]; random(u); @uv
    Sum(Sum(Piecewise((x[i].T@x[j], j = i), (0, True)), @j), @i) = Sum(norm(x[i])**2, @i); x[i] in Vectors(d)
    E[inv(X.T@X)@X.T@e | X] = inv(X.T@X)@X.T@E[e | X]; @Xe
    Var(X.T@e | X) = X.T@Var(e | X)@X; @Xe
""")
def test_standard_argument_is_found_and_can_be_replayed(case):
    judgement = judged(case)
    assert judgement.status == "proved", judgement.reason
    rules.replay(judgement.ruling)


@each("""
    Sum(c, (i, 2, n)) = c*(n - 1)
    Sum(a[i]/c, @i)*c = Sum(a[i], @i) + Indicator(n < 1)
    exp(Sum(log(Abs(q[i])), @i)) = Product(q[i], @i)
    Sum(t[j], @j) = t[m] + Sum(Piecewise((t[j]/y[j]*y[j], j != m), (0, True)), @j); m > n
    E[log(X)] >= log(E[X])
    E[Abs(X)] <= Abs(E[X])
    P(X >= d) <= E[X**3]/d**3; d > 0
    Sum(a[i], @i)/c <= Sum(Abs(a[i]), @i)/c
    Sum(u.T@x[i], @i) <= Sum(norm(x[i]), @i); x[i] in Vectors(d); @uv
    Sum(Piecewise((x[j].T@u, j = m), (0, True)), @j) = x[m].T@u; m = n + 1; x[j] in Vectors(d); @uv
    Sum(Sum(Piecewise((x[i].T@x[j], j != i), (0, True)), @j), @i) = 0; x[i] in Vectors(d)
    E[X.T@e | X] = X.T@E[e]; @Xe
    diff(f(2*x), x) = f'(2*x)
""")
def test_false_twin_is_not_proved(case):
    assert judged(case).status != "proved"


@pytest.mark.parametrize("case", ["E[e | X] = E[e]; @Xe", "Sum(a[i]**2, @i) <= Sum(a[i], @i)"])
def test_likely_claim_can_still_be_refuted(case):
    assert judged(case, 50_000).status == "refuted"


def test_proof_is_kept_when_the_budget_ends_among_its_conditions():
    case = "log(a*b*c/d) + sqrt(1 + exp(a*b)) = log(a) + log(b) + log(c) - log(d) + sqrt(1 + exp(a*b))"
    ample, scant = (judged(case, budget).ruling for budget in (100_000, 600))
    assert set(ample.provided) <= set(scant.provided)
