from kernel.scene import disagreements, each, posed


@each("""
    Sum(a[k], (k, n, n + 1)) = a[n] + a[n + 1]
    Product(a[k], (k, n, n - 2)) = 1
    Product(a[k], (k, 1, n)) = 1; n < 1
    Sum(a[k]/c, (k, 1, n)) = Sum(a[k], (k, 1, n))/c; n >= 1
    Sum(a[k] + 2*b[k], (k, 2, n)) = Sum(a[k], (k, 2, n)) + 2*Sum(b[k], (k, 2, n))
    log(Product(a[k]**2, (k, 1, n))) = 2*Sum(log(Abs(a[k])), (k, 1, n))
    Sum(Abs(k)*a[k], (k, 1, n)) = Sum(k*a[k], (k, 1, n)); n >= 1
    Product(-a[k]**2, (k, 1, n)) = (-1)**n*Product(a[k], (k, 1, n))**2; n >= 1
    Sum(Indicator(k = l)*a[k], (k, 1, n)) = a[l]; 1 <= l <= n; l in Integers
    Sum(abs(k + Indicator(k = l)), (k, 1, n)) = Sum(k, (k, 1, n)) + 1; 1 <= l <= n; l in Integers
    Sum(Indicator(a[k] > 0), (k, 1, n)) + Sum(Indicator(a[k] <= 0), (k, 1, n)) = n; n >= 1
""")
def test_folds_have_one_normal_form(case):
    context, goal = posed(case)
    assert context.entails(goal, 0)


@each("""
    Sum(c + k, (k, 1, n))
    Sum(c + k, (k, 1, n)); n >= 0
    Sum(k/c + 1/c**2, (k, 1, n))
    Product(k/c*exp(k*c), (k, 1, n))
    log(Product((k - c)**2, (k, 1, n)))
    Sum(c + k, (k, 1, n)); n <= 1
    Sum(c/(k + c**2) + k/(1 + c**2), (k, 1, n)); n >= 1
    Sum(Abs(k), (k, -1, n)); n >= 1; k > 0
    Sum(k*Sum(k + j, (j, 1, k)), (k, 1, n)); n >= 1
    Sum(k, (k, 1, k)); k >= 1; k in Integers
    Sum(c*k, (k, 1, n)); n >= 1; c = k
    Product(c, (k, 1, n))
    Product(c*(k - 2), (k, 1, n)); n >= 1
    Product(k - 1, (k, 1, n)); n >= 1
    Product((c - k)**3/(k + 1), (k, 1, n)); n >= 1; c < 1
    Product(-2*(c - k), (k, 1, n)); n >= 1; c <= 1
    Sum(Indicator(k = c)*k, (k, 1, n)); n >= 1
    Sum(Indicator(2*k = c)*k, (k, 1, n)); n >= 1
    Sum(Indicator(c*k = 0), (k, 0, n)); n >= 1
    Sum(Indicator(k**2 = 1), (k, -1, n)); n >= 1
    Sum(Indicator(Abs(k) = 1), (k, -1, n)); n >= 1
    Sum(Indicator(k = Abs(k)), (k, -1, n)); n >= 1
    Sum(Indicator(k != c), (k, 1, n)); n >= 1
    Sum(abs(k - 3*Indicator(k = c)), (k, 1, n)); n >= 1
    Sum(Piecewise((1, k = c), ((k - c)/(k - c), True)), (k, 1, n)); n >= 1
    Sum(Piecewise((exp(k), k != c and k != 2), (c, True)), (k, 1, n)); n >= 1
    Sum(Indicator(k < c), (k, 0, n)); n >= 1
    Sum(Piecewise((1/k, k = c), (1/(k + 1), True)), (k, 1, n)); n >= 1
    Sum(Piecewise((1/k, k > 0), (c, True)), (k, 0, n)); n >= 1
    Sum(Piecewise((c, k = 0), (1/k, True)), (k, 0, n)); n >= 1
    Sum(Piecewise((1, k < c), (2, k < 1), (3, True)), (k, 0, n)); n >= 1
    Sum(1/n + Abs(n), (k, 1, n))
    Sum(Piecewise((c, k = 1), (k, True)), (k, 1, n))
    Product(n, (k, 1, n))
    Product(exp(1/(k - c))/n, (k, 1, n))
    log(Abs(Product(c - k, (k, 1, n))))
    Sum(Sum(Piecewise((1/j, j > 0), (k, True)), (j, 0, n)), (k, 1, n)); j > 0; n >= 1
    Sum(k*Sum(1/(j - 1), (j, m, 1)), (k, 1, n)); m in Integers
    Sum(Piecewise((1/c, k < c), (k, True)), (k, 1, n)); n >= 1
""")
def test_normal_form_of_a_fold_has_its_value(case):
    context, item = posed(f"{case}; n in Integers")
    assert not disagreements(context, context.simplify(item), item)


@each("""
    Sum(a[k], (k, 1, n)) = Sum(a[k], (k, 0, n))
    Sum(a[k], (k, 1, n)) = Sum(a[k], (k, 1, m))
    Sum(a[k], (k, 1, n)) = Sum(b[k], (k, 1, n))
    Sum(a[k], (k, 1, n)) = Product(a[k], (k, 1, n))
    Sum(a[k + 1], (k, 1, n)) = Sum(a[k], (k, 1, n)); n >= 1
    Sum(a[k + 1/2], (k, 1, n)) = Sum(a[k], (k, 3/2, n + 1/2)); n >= 1
    Sum(Sum(a[j], (j, 1, k)), (k, 1, n)) = Sum(Sum(a[k], (j, 1, k)), (k, 1, n))
""")
def test_different_folds_stay_different(case):
    context, goal = posed(case)
    assert not context.entails(goal, 1)
