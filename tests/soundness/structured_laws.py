"""Laws with random names, families and antiderivatives. Each holds where it is defined, as in laws.py.

X, Y and Z are random, and a and b are constants. A and B stand for random terms, U for one in X alone, V for
one in Y alone, K for a constant term, and Q and R for events. `every(f, i)` is a premise that leaves "for all
i" unsaid. S is a random family. Ti stands for a term in p[i] and q[i], Tj and Tk for the same at j and k,
and Dk for the slope of Tk in p[k].
"""

from soundness.laws import table

RANDOM = {
    "moments": table("""
        E(K*A + B) = K*E(A) + E(B)
        E(E(A)*B) = E(A)*E(B)
        E(A - E(A)) = 0
        Var(A) = E(A**2) - E(A)**2
        Var(K*A + b) = K**2*Var(A)
        Var(A + B) = Var(A) + Var(B) + 2*Cov(A, B)
        Cov(A, B) = E(A*B) - E(A)*E(B)
        E((A - K)**2) = Var(A) + (E(A) - K)**2
        Var(X + Y) = Var(X) + Var(Y) ; Cov(X, Y) = 0
        Var(X) = E(X**2) ; E(X) = 0
        E(X**2*B) = E(B) ; X = 1 or X = -1
        Var(X) = E(X)*(1 - E(X)) ; X = 0 or X = 1
        E(Z) = a*E(X) + E(V) ; Z = a*X + V
        Var(Z) = a**2*Var(X) ; Z = a*X + b
        E(Indicator(Q)*K) = K*P(Q)
        P(Q) + E(Indicator(not Q)) = 1
        diff(E((U - a)**2), a) = 2*(a - E(U))
        (A - E(A))**2 = A**2 - 2*A*E(A) + E(A)**2
        X = E(X) ; Var(X) = 0
    """),
    "moment bounds": table("""
        Var(A) >= 0
        E(A**2) >= E(A)**2
        E((A - K)**2) >= Var(A)
        E(X) <= E(Y) ; X <= Y
        E(X*Y) > 0 ; X > 0 ; Y > 0
        E(X) <= a ; X <= a
        X - E(X) <= 1 ; X >= 0 ; X <= 1
        Var(X) <= 1/4 ; X >= 0 ; X <= 1
        P(X >= a) <= E(X)/a ; X >= 0 ; a > 0
        P(abs(X - E(X)) >= a) <= Var(X)/a**2 ; a > 0
        P(Q or R) <= P(Q) + E(Indicator(R))
        E(exp(U)) >= exp(E(U))
        E(g(X)) >= g(E(X)) ; convex(g)
        E(g(X)) <= E(g(Y)) ; X <= Y ; increasing(g)
        abs(E(A)) <= E(abs(A))
        Cov(X, Y)**2 <= Var(X)*Var(Y)
    """),
    "conditioning": table("""
        E(E(A, Y)) = E(A)
        E(V*A, Y) = V*E(A, Y)
        E(V, Y) = V
        E(K*A + B, Y) = K*E(A, Y) + E(B, Y)
        E(V*(X - E(X, Y))) = 0
        Var(A, Y) = E(A**2, Y) - E(A, Y)**2
        Var(X) = E(Var(X, Y)) + Var(E(X, Y))
        E(E(X, Y, Z), Y) = E(X, Y)
        E(P(Q, Y)) = P(Q)
        E(X*V) = 0 ; E(X, Y) = 0
        E(X, Y) >= 0 ; X >= 0
        E(A, Q)*P(Q) = E(A*Indicator(Q))
        E(A) = E(A, Q)*P(Q) + E(A, not Q)*P(not Q)
        E(X, X > a) > a
        Var(K*A, Q) = K**2*Var(A, Q)
    """),
    "independence": table("""
        E(U*V) = E(U)*E(V) ; independent(X, Y)
        Cov(U, V) = 0 ; independent(X, Y)
        Var(U + K*V) = Var(U) + K**2*Var(V) ; independent(X, Y)
        E(U, Y) = E(U) ; independent(X, Y)
        E(U*V, Y) = V*E(U) ; independent(X, Y)
        E(X*Y*Z) = E(X)*E(Y)*E(Z) ; independent(X, Y, Z)
        E(X*Y + X*Z) = E(X)*E(Y + Z) ; independent(X, Y) ; independent(X, Z)
        Cov(U, Y + Z) = Cov(U, Z) ; independent(X, Y)
        Var(X + Y + Z) = Var(X) + Var(Y) + Var(Z) ; independent(X, Y) ; independent(X, Z) ; independent(Y, Z)
        P(X > 0 and Y <= a) = P(X > 0)*P(Y <= a) ; independent(X, Y)
        E(Z*Y) = E(U)*E(Y) ; independent(X, Y) ; Z = U
    """),
    "random families": table("""
        E(Sum(K*S[i], (i, 1, n))) = K*Sum(E(S[i]), (i, 1, n))
        E(Sum(S[i], (i, 1, n))) = n*a ; every(E(S[i]) = a, i) ; n >= 0
        E(S[1] + S[2]) = 2*a ; every(E(S[i]) = a, i)
        E(X + S[3]) = 3*a ; every(E(S[i]) = a, i) ; X = S[1] + S[2]
        E(S[3]) = E(S[1]) ; every(E(S[i + 1]) = E(S[i]), i)
        E(Sum(S[i], (i, 1, n))) >= 0 ; every(S[i] >= 0, i)
        Cov(Sum(S[i], (i, 1, n)), X) = Sum(Cov(S[j], X), (j, 1, n))
        Var(S[1] + S[2]) = Var(S[1]) + Var(S[2]) ; Cov(S[1], S[2]) = 0
        Sum(P(X = i), (i, 1, n)) <= 1
    """),
}

INDEXED = {
    "indexed premises": table("""
        Sum(p[i]*Ti**2, (i, 1, n)) >= 0 ; every(p[i] >= 0, i)
        Sum(p[i], (i, 1, n)) > 0 ; every(p[i] > 0, i) ; n >= 1
        Sum(p[i], (i, 1, n)) <= Sum(q[i], (i, 1, n)) ; every(p[i] <= q[i], i)
        Sum(p[i], (i, 1, n)) <= n*a ; ForAll(p[i] <= a, (i, 1, n)) ; n >= 0
        Sum(p[i], (i, 1, n)) >= 0 ; every(implied(1 <= r and r <= n, p[r] >= 0), r)
        Sum(K*p[i], (i, 1, n)) = K ; Sum(p[j], (j, 1, n)) = 1
        p[k] <= Sum(p[j], (j, 1, n)) ; every(p[i] >= 0, i) ; 1 <= k ; k <= n
        p[k] <= 1 ; ForAll(p[i] >= 0, (i, 1, n)) ; Sum(p[j], (j, 1, n)) = 1 ; 1 <= k ; k <= n
        p[1]*q[2] > 0 ; every(p[i] > 0, i) ; every(q[j] > 0, j)
        p[2] >= K - abs(K) ; every(implied(r >= 2, p[r] >= 0), r)
        p[1] <= p[3] ; every(implied(r < s, p[r] <= p[s]), r, s)
        p[3] = 4*p[1] ; every(p[i + 1] = 2*p[i], i)
        ForAll(p[i]*q[i] >= 0, (i, 1, n)) ; every(p[j] >= 0, j) ; ForAll(q[i] >= 0, (i, 1, n))
        ForAll(p[i] > 0, (i, n, n)) ; p[n] > 0
        ForAll(p[i] + p[n] > 0, (i, 1, n)) ; ForAll(p[i] >= 0, (i, 1, n)) ; p[n] > 0
        Product(p[i], (i, 1, n)) > 0 ; every(p[i] > 0, i)
        g(p[1]) <= g(p[2]) ; p[1] <= p[2] ; increasing(g)
        g((a + b)/2) <= (g(a) + g(b))/2 ; convex(g)
    """),
    "nested sums": table("""
        Sum(Sum(Ti*q[j], (j, 1, m)), (i, 1, n)) = Sum(Ti, (i, 1, n))*Sum(q[j], (j, 1, m))
        Sum(Sum(w[i, j], (j, 1, m)), (i, 1, n)) = Sum(Sum(w[i, j], (i, 1, n)), (j, 1, m))
        Sum(Sum(w[i, j], (j, 1, i)), (i, 1, n)) = Sum(Sum(w[i, j], (i, j, n)), (j, 1, n))
        Sum(Sum(Ti*Tj, (j, 1, n)), (i, 1, n)) = Sum(Ti, (i, 1, n))**2
        Sum(Sum(Indicator(i = j)*w[i, j], (j, 1, n)), (i, 1, n)) = Sum(w[i, i], (i, 1, n))
        Sum(Sum(Ti, (j, 1, i)), (i, 1, n)) = Sum(i*Ti, (i, 1, n))
        Sum(Sum(Ti - Tj, (j, 1, n)), (i, 1, n)) = 0
        Sum(Sum(p[j], (j, 1, i)), (i, 1, n)) >= 0 ; every(p[i] >= 0, i)
        Sum(Sum(w[i, j], (j, 1, m)), (i, 1, n)) >= 0 ; every(w[i, j] >= 0, i, j)
        Sum(Sum(K, (j, 1, m)), (i, 1, n)) = K*m*n ; m >= 0 ; n >= 0
        Sum(Ti*Sum(p[j], (j, 1, n)), (i, 1, n)) = Sum(Ti, (i, 1, n)) ; Sum(p[i], (i, 1, n)) = 1
        Sum(p[i] - Sum(p[j], (j, 1, n))/n, (i, 1, n)) = 0
    """),
    "entries": table("""
        diff(Sum(Ti, (i, 1, n)), p[k]) = Dk ; 1 <= k ; k <= n
        diff(Sum(Ti, (i, 1, n)), p[k]) = 0 ; k > n
        diff(Sum(Ti, (i, 1, n))**2, p[k]) = 2*Dk*Sum(Tj, (j, 1, n)) ; 1 <= k ; k <= n
        diff(Tk, p[k]) = Dk
        diff(Tk, p[m]) = Dk*Indicator(k = m)
        diff(Tk*p[m], p[k]) = Dk*p[m] ; k != m
        diff(Tk + p[k + 1], p[k]) = Dk
        diff(log(Sum(exp(p[i]), (i, 1, n))), p[k]) = exp(p[k])/Sum(exp(p[j]), (j, 1, n)) ; 1 <= k ; k <= n
        diff(Sum(w[m, j]*Tj, (j, 1, n)), w[m, k]) = Tk ; 1 <= k ; k <= n
        diff(w[k, m]*w[m, k], w[k, m]) = w[m, k] ; k != m
        diff(Sum(Ti, (i, 1, 3)), p[k]) = Dk ; k = 2
    """),
}

# Those that have a kink, or whose integrand jumps. The others are made by differentiating a random term.
ANTIDERIVATIVES = table("""
    Integral(abs(x - K), x) = (x - K)*abs(x - K)/2
    Integral(sign(x - K), x) = abs(x - K)
    Integral(Indicator(x > K), x) = max(x, K)
    Integral(max(x, 0), x) = Piecewise((x**2/2 + K, x > 0), (K, True))
    Integral(Piecewise((1, x <= K), (2, True)), x) = Piecewise((x, x <= K), (2*x - K, True))
    Integral(1/x, x) = log(abs(x)) + K*sign(x)
    Integral(1, x) = x + sign(x - K) ; x > K
    Integral(Piecewise((-1/x**2, x > 0), (0, True)), x) = Piecewise((1/x, x > 0), (0, True)) ; x != 0
""")
