"""The facts that claims are generated from. A, B and C stand for any terms, and N for an integer.

Each holds wherever both sides are defined and the conditions after it hold. A claim that leaves a
condition out, or loosens it, is the subtle kind of false one.
"""

from soundness.trees import parse


def table(text):
    return [tuple(map(parse, line.split(" ; "))) for line in text.strip().splitlines()]


IDENTITIES = {
    "rational": table("""
        (A + B)**2 = A**2 + 2*A*B + B**2
        A*(B + C) = A*B + C*A
        A/B + 1/C = (A*C + B)/(B*C)
        (A**2 - B**2)/(A - B) = A + B
        (A**3 + 1)/(A + 1) = A**2 - A + 1
        1/(1/A + 1/B) = A*B/(A + B)
        (A/B)/(C/B) = A/C
        1/(A*(A + 1)) = 1/A - 1/(A + 1)
        A**0 = 1
        A**(-2)*A**3 = A
        A*B = B - B**2 ; A + B = 1
        A**3 = A ; A**2 = 1
        A = C/B ; A*B = C
        A = B ; A*C = B*C ; C != 0
    """),
    "exp and log": table("""
        exp(A + B) = exp(A)*exp(B)
        exp(A)**B = exp(A*B)
        exp(A/2)**2 = exp(A)
        exp(B*log(A)) = A**B
        log(A*B) = log(A) + log(B)
        log(A/B) = log(abs(A)) - log(abs(B))
        log(A**2) = 2*log(abs(A))
        log(A**B) = B*log(abs(A))
        exp(log(A**2)/2) = A ; A >= 0
        log(A*B) = log(-A) + log(-B)
        log(1 + exp(A)) = A + softplus(-A)
        sigmoid(A) = 1 - sigmoid(-A)
        logit(sigmoid(A)) = A
        tanh(A) = 2*sigmoid(2*A) - 1
        cosh(A)**2 - sinh(A)**2 = 1
        sinh(A + B) = sinh(A)*cosh(B) + cosh(A)*sinh(B)
        asinh(sinh(A)) = A
        acosh(cosh(A)) = A ; A >= 0
        atanh(A) = (log(1 + A) - log(1 - A))/2
        log2(2**A) = A
    """),
    "roots and powers": table("""
        sqrt(A**2) = abs(A)
        sqrt(A**2) = A ; A >= 0
        sqrt(A**2*B) = -A*sqrt(B) ; A <= 0
        sqrt(A*B) = sqrt(A)*sqrt(B)
        sqrt(A/B) = sqrt(A*B)/B ; B > 0
        sqrt(A)**2 = A
        (A**B)**C = A**(B*C) ; A >= 0
        (A**2)**(3/2) = A**3 ; A >= 0
        (A**2)**(N/2) = A**N ; A >= 0
        (A*B)**C = A**C*B**C
        A**(B + C) = A**B*A**C
        A**(N + 1) = A*A**N
        (-A)**N = (-1)**N*A**N
        (-1)**(2*N) = 1
        (-1)**N = cos(pi*N)
        0**A = 0 ; A > 0
        abs(A)**B = (A**2)**(B/2)
        cbrt(A**3) = A
        cbrt(A*B) = cbrt(A)*cbrt(B)
        cbrt(A) = (A**2)**(1/6) ; A >= 0
        1/(sqrt(A) + sqrt(B)) = (sqrt(A) - sqrt(B))/(A - B)
        sqrt(A + B - 2*sqrt(A)*sqrt(B)) = sqrt(A) - sqrt(B) ; A >= B
        A*sqrt(1 + 1/A**2) = sqrt(A**2 + 1) ; A > 0
    """),
    "cases": table("""
        abs(A*B) = abs(A)*abs(B)
        abs(A + B) = abs(A) + abs(B) ; A*B >= 0
        abs(A) = A*sign(A)
        sign(A*B) = sign(A)*sign(B)
        sign(A)**2 = 1 ; A != 0
        sign(A) = 2*Indicator(A >= 0) - 1 ; A != 0
        sign(A) = A/abs(A)
        max(A, B) + min(A, B) = A + B
        max(A, B) = Piecewise((A, A > B), (B, True))
        max(A, B) = A ; A >= B
        max(A*C, B*C) = C*max(A, B) ; C >= 0
        min(A, max(B, C)) = max(min(A, B), min(A, C))
        max(A, 0)*min(A, 0) = 0
        Indicator(A < B) + Indicator(A > B) = 1 ; A != B
        Indicator(A <= B) = 1 - Indicator(B < A)
        Indicator(A > 0 and B > 0) = Indicator(A > 0)*Indicator(B > 0)
        Piecewise((A/B, B != 0), (C, True))*B = A ; B != 0
        Piecewise((A, C > 0), (B, C < 0)) = Piecewise((B, C <= 0), (A, True))
        floor(A + N) = floor(A) + N
        floor(A) + floor(A + 1/2) = floor(2*A)
        ceiling(A) = floor(A) + 1 ; A not in Integers
    """),
    "trigonometric": table("""
        sin(A)**2 + cos(A)**2 = 1
        sin(A + B) = sin(A)*cos(B) + cos(A)*sin(B)
        cos(2*A) = 1 - 2*sin(A)**2
        sin(A + pi/3) = (sin(A) + sqrt(3)*cos(A))/2
        cos(A + pi*N) = (-1)**N*cos(A)
        sin(A + 2*pi*B) = sin(A) ; B in Integers
        tan(A/2) = sin(A)/(1 + cos(A))
        sqrt(1 - cos(A)**2) = sin(A) ; 0 <= A ; A <= pi
        asin(sin(A)) = A ; -pi/2 <= A ; A <= pi/2
        acos(cos(A)) = A ; 0 <= A ; A <= pi
        atan(tan(A)) = A ; abs(A) < pi/2
        cos(asin(A)) = sqrt(1 - A**2)
        sin(atan(A)) = A/sqrt(1 + A**2)
        asin(A) + acos(A) = pi/2
        atan(A) + atan(1/A) = pi/2 ; A > 0
        atan(A) + atan(B) = atan((A + B)/(1 - A*B)) ; A*B < 1
    """),
    "special": table("""
        erf(-A) = -erf(A)
        erfc(A) + erfc(-A) = 2
        Phi(A) = 1 - Phi(-A)
        abs(erf(A)) = erf(A) ; A >= 0
        gamma(A + 1) = A*gamma(A)
        gamma(A - 1)*(A - 1)*A = factorial(A)
        abs(gamma(A)) = gamma(A) ; A > 0
        factorial(N + 2)/factorial(N) = (N + 1)*(N + 2)
        digamma(A + 1) = digamma(A) + 1/A
        gamma(-1/2)*A = -2*sqrt(pi)*A
    """),
    "sums": table("""
        Sum(A*k + B, (k, 1, N)) = A*N*(N + 1)/2 + B*N ; N >= 0
        Sum(k**2, (k, 0, N)) = N*(N + 1)*(2*N + 1)/6 ; N >= -1
        Sum(A**k, (k, 0, N)) = (1 - A**(N + 1))/(1 - A) ; N >= -1
        Sum(1/(k*(k + 1)), (k, 1, N)) = N/(N + 1) ; N >= 0
        Sum(A*u[k] + B, (k, 1, N)) = A*Sum(u[k], (k, 1, N)) + N*B ; N >= 0
        Sum(u[k + 1] - u[k], (k, 1, N)) = u[N + 1] - u[1] ; N >= 0
        Sum(u[k], (k, 1, N + 1)) = Sum(u[k], (k, 1, N)) + u[N + 1] ; N >= 0
        Sum(u[k], (k, 0, N)) = Sum(u[k - 1], (k, 1, N + 1))
        Sum(abs(A*u[k]), (k, 1, N)) = A*Sum(abs(u[k]), (k, 1, N)) ; A >= 0
        Sum(u[k]/A, (k, 1, N))*A = Sum(u[k], (k, 1, N))
        Sum(A + k, (k, -1, 2)) = 4*A + 2
        Product(A*u[k], (k, 1, N)) = A**N*Product(u[k], (k, 1, N)) ; N >= 0
        Product(exp(A*k), (k, 1, N)) = exp(A*N*(N + 1)/2) ; N >= -1
        Product(k, (k, 1, N)) = factorial(N)
    """),
    "limits": table("""
        limit(sin(A*t)/t, t, 0) = A
        limit((exp(A*t) - 1)/t, t, 0) = A
        limit((1 + A/t)**t, t, oo) = exp(A)
        limit((A*t + 1)/(B*t + 2), t, oo) = A/B
        limit((A*t + 1)/(B*t + 2), t, oo) = 1/2 ; B = 2*A
        limit(log(exp(A*t) + exp(B*t))/t, t, oo) = A ; A >= B
        limit(sigmoid(A*t), t, oo) = 1 ; A > 0
        limit(exp(A*t), t, oo) = 0 ; A < 0
        limit(atan(A/t), t, 0, '+') = pi/2 ; A > 0
        limit(abs(A*t)/t, t, 0, '-') = -A ; A >= 0
        limit(sign(t - A), t, B) = 1 ; B >= A
        limit(floor(t), t, A, '-') = floor(A) ; A not in Integers
        limit(sqrt(t**2 + A*t) - t, t, oo) = A/2
        limit(abs(t)**A, t, 0) = 0 ; A > 0
    """),
    # The oracle cannot integrate these, so each comes with its value, which is undefined if it diverges.
    "improper": table("""
        known(Integral(exp(-A*t), (t, 0, oo)), Piecewise((1/A, A > 0))) = 1/abs(A)
        known(Integral(t*exp(A*t), (t, 0, oo)), Piecewise((1/A**2, A < 0))) = A**(-2)
        known(Integral(t**A, (t, 0, 1)), Piecewise((1/(A + 1), A > -1))) = 1/(A + 1)
        known(Integral(t**A, (t, 1, oo)), Piecewise((-1/(A + 1), A < -1))) = 1/abs(A + 1)
        known(Integral(exp(-A**2*t**2), (t, -oo, oo)), sqrt(pi)/abs(A)) = sqrt(pi)/A ; A > 0
        known(Integral(1/t**2, (t, A, oo)), Piecewise((1/A, A > 0))) = 1/A
        known(Integral(exp(-abs(t)), (t, A, oo)), 1 - sign(A)*(1 - exp(-abs(A)))) = exp(-A) ; A >= 0
        known(Sum(A**k, (k, 0, oo)), Piecewise((1/(1 - A), abs(A) < 1))) = 1/(1 - A)
        known(Sum(A**k/factorial(k), (k, 1, oo)), exp(A) - 1) = exp(A) - 1
    """),
}

INEQUALITIES = table("""
    A**2 + B**2 >= 2*A*B
    A**2 + B**2 > 2*A*B ; A != B
    A + 1/A >= 2 ; A > 0
    A*C <= B*C ; A <= B ; C >= 0
    1/A < 1/B ; A > B ; B > 0
    A**2 <= A ; 0 <= A ; A <= 1
    sqrt(A*B) <= (A + B)/2 ; A >= 0 ; B >= 0
    sqrt(A) + sqrt(B) >= sqrt(A + B)
    exp(A) >= 1 + A
    exp(A) > 1 + A ; A != 0
    exp(A) >= 1 + A + A**2/2 ; A >= 0
    exp(A) <= 1/(1 - A) ; A < 1
    exp(A) < exp(B) ; A < B
    log(A) <= A - 1
    log(A) >= 1 - 1/A
    log(A) > 0 ; A > 1
    log(1 + A) >= A - A**2/2 ; A >= 0
    A**B >= 1 ; A >= 1 ; B >= 0
    A**N > 0 ; A > 0
    softplus(A) > max(A, 0)
    cosh(A) >= 1
    tanh(A) <= A ; A >= 0
    abs(A + B) <= abs(A) + abs(B)
    abs(A) > 0 ; A != 0
    max(A, B) >= (A + B)/2
    max(0, 1 - A) >= Indicator(A <= 0)
    floor(A) > A - 1
    floor(A) < A ; A not in Integers
    N**2 >= N
    sin(A) <= A ; A >= 0
    sin(A) > 0 ; 0 < A ; A < pi
    cos(A) >= 1 - A**2/2
    atan(A) < pi/2
    asin(A) < pi/2 ; A < 1
    erf(A) <= erf(B) ; A <= B
    gamma(A) > 0 ; A > 0
    Sum(u[k]**2, (k, 1, N)) >= 0
    Sum(exp(A*u[k]), (k, 1, N)) > 0 ; N >= 1
""")

IMPLICATIONS = table("""
    A = B => A*C = B*C
    A*C = B*C => A = B ; C != 0
    A**2 = B**2 => A = B ; A*B >= 0
    A/B = C <=> A = B*C
    exp(A) = B <=> A = log(B)
    sqrt(A) = B <=> A = B**2 ; B >= 0
    A < B <=> A*C < B*C ; C > 0
    A*B = 0 => A = 0 or B = 0
    abs(A) <= B <=> A**2 <= B**2 ; B >= 0
    sin(A) = sin(B) => A = B ; abs(A) <= 1 ; abs(B) <= 1
""")

# Ways to write any term A again, equal wherever they are defined.
DISGUISES = [
    parse(text)
    for text in (
        "(A + B) - B", "(A*B)/B", "log(exp(A))", "exp(log(A))", "sqrt(A)**2", "-(-A)", "1/(1/A)",
        "cbrt(A)**3",
        "sign(A)*abs(A)", "max(A, 0) + min(A, 0)", "tan(atan(A))", "(2*A + 1)/2 - 1/2", "A*B**0",
        "Piecewise((A, B > 0), (A + B, B = 0), (A, True))",
    )
]  # fmt: skip

# Right wherever they and the derivative are both defined.
SLOPES = {
    name: parse(text)
    for name, text in {
        "exp": "exp(A)", "log": "1/A", "sqrt": "1/(2*sqrt(A))", "abs": "A/abs(A)", "sin": "cos(A)",
        "cos": "-sin(A)", "atan": "1/(1 + A**2)", "tanh": "1 - tanh(A)**2", "erf": "2*exp(-A**2)/sqrt(pi)",
        "sigmoid": "sigmoid(A)*sigmoid(-A)", "cbrt": "1/(3*cbrt(A)**2)", "asin": "1/sqrt(1 - A**2)",
        "sign": "0/A", "neg": "-1",
    }.items()
}  # fmt: skip
