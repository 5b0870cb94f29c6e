"""LaTeX is read as its plain-text twin, or refused where it could mean something else."""

import pytest

from derivations.errors import InputError
from derivations.kernel.terms import PI
from derivations.notation import Context, read
from derivations.notation.latex import LatexReader, read_latex


def pairs(table):
    return [tuple(part.strip() for part in line.split("  ::  ")) for line in table.strip().splitlines()]


READINGS = r"""
\frac12 + \dfrac{a}{b} - \tfrac ab  ::  1/2 + a/b - a/b
2xy \cdot z \times 3  ::  2*x*y*z*3
a/b \cdot c  ::  a/b*c
-x^2 y^{n+1}  ::  -x**2*y**(n+1)
p^kq^{n-k} \binom nk 2^k  ::  p**k*q**(n-k)*binomial(n, k)*2**k
\left( a + b \right) \bigl[ c \bigr] \, \{ u \}  ::  (a + b)*c*u
\sqrt2 + \sqrt[3]{x} + \sqrt[n]{x}  ::  sqrt(2) + cbrt(x) + root(x, n)
e^{x} + \mathrm{e}^x + e + \pi + \infty  ::  exp(x) + exp(x) + exp(1) + pi + oo
xe^{-x} + e^{(a+b)}  ::  x*exp(-x) + exp(a+b)
n! + (n-1)!^2 + 0.25  ::  n! + (n-1)!**2 + 0.25
n!=n(n-1)!  ::  n! = n*(n-1)!
|x| + 2|y| - \lvert z \rvert  ::  abs(x) + 2*abs(y) - abs(z)
||a| - |b|| \le |a||b|  ::  abs(abs(a) - abs(b)) <= abs(a)*abs(b)
\left| 2 \left| x \right| y \right|  ::  abs(2*abs(x)*y)
\lfloor x \rfloor + \left\lceil x \right\rceil  ::  floor(x) + ceiling(x)
\log x + \ln x^2 + \log\log n!  ::  log(x) + log(x**2) + log(log(n!))
\log_2 x + \log_{10}(x) + \log_b x  ::  log2(x) + log10(x) + log(x, b)
\sin^2 x + \sin 2x + \sin x \cos x  ::  sin(x)**2 + sin(2*x) + sin(x)*cos(x)
\log a / \log b + \ln x \cdot y  ::  log(a)/log(b) + log(x)*y
\sin^{2}{\left(x \right)} + \log{x} + \cos(x)^2  ::  sin(x)**2 + log(x) + cos(x)**2
\frac{1}{2} \log \frac{p}{1-p}  ::  1/2*log(p/(1-p))
\log(1 + exp(-2x)) + \exp\{x\}  ::  log(1 + exp(-2*x)) + exp(x)
\operatorname{erf}(x) + \mathrm{sgn}\,x + \text{logit}(x)  ::  erf(x) + sign(x) + logit(x)
\max\{a, b\} + \min(a, b, c)  ::  max(a, b) + min(a, b, c)
\Gamma(x+1) + \Phi(x) + \psi(x) + \mathrm{B}(a, b)  ::  gamma(x+1) + Phi(x) + digamma(x) + beta(a, b)
\gamma(1 - \gamma) + \Gamma  ::  gamma*(1 - gamma) + Gamma
\hat\theta_j + \widehat{\theta_j}  ::  theta_hat_j + theta_hat_j
\bar{x} + \mu_1 + F^*  ::  x_bar + mu_1 + F_star
\varepsilon + η + \ell + \mathcal{L} + \mathit{loss}  ::  epsilon + eta + ell + L_cal + loss
\lambda_{\max} + x_\text{old} + a_{1,2} + \pi_1  ::  lambda_max + x_old + a_1_2 + pi_1
\frac{1}{\text{prior}} + {x^*}^2 + x^2_a  ::  1/prior + x_star**2 + x_a**2
p(1-p)  ::  p*(1-p)
a(b+c) = ab + ac  ::  a*(b+c) = a*b + a*c
x^2(1+x)^3 + \pi(1 - x)  ::  x**2*(1+x)**3 + pi*(1-x)
f(x+h) - f(x)^2 + g'(2x)  ::  f(x+h) - f(x)**2 + g'(2*x)
\mathop{f}(x+1) + f^{\prime\prime}(x)  ::  f(x+1) + f''(x)
L_{0-1}(y, F(\mathbf{x})) + yF^*(\mathbf{x})  ::  L_0_1(y, F(x)) + y*F_star(x)
ab + cd + \delta \cdot x  ::  a*b + c*d + delta*x
2\mathbf{x} - \mathbf{x}/2 = \mathbf{y}  ::  2*x - x/2 = y
\sum_{i=1}^n x_i = x_1 + x_n + x_{n+1} + y_1  ::  Sum(x[i], (i, 1, n)) = x[1] + x[n] + x[n+1] + y_1
\sum_{i=1}^n \sum^i_{j=1} a_{ij} w_j + c  ::  Sum(a[i, j]*w[j], (j, 1, i), (i, 1, n)) + c
\sum_{i=1}^n x_i(x_i - \bar x)  ::  Sum(x[i]*(x[i] - x_bar), (i, 1, n))
\prod\limits_{k=1}^{n} 2k  ::  Product(2*k, (k, 1, n))
\lim_{x \to 0^+} x \log x  ::  limit(x*log(x), x, 0, '+')
\lim_{x \uparrow a} x + \lim_{n\to\infty} a_n  ::  limit(x, x, a, '-') + limit(a[n], n, oo)
\int_0^1 x + 1 \, dx  ::  Integral(x + 1, (x, 0, 1))
\int_{-\infty}^\infty y \mathrm{d}y  ::  Integral(y, (y, -oo, oo))
\int \frac{dx}{1+x^2}  ::  Integral(1/(1+x**2), x)
\int \ln x\,dx + \int dx  ::  Integral(log(x), x) + Integral(1, x)
\int_a^b \int_c^d xy\,dx\,dy  ::  Integral(x*y, (x, c, d), (y, a, b))
\frac{d}{dx} x e^x + 1  ::  diff(x*exp(x), x) + 1
\frac{d^2}{dx^2} (x+1)^2  ::  diff((x+1)**2, x, 2)
\frac{\partial^2 f(x, y)}{\partial x \partial y}  ::  diff(f(x, y), y, x)
\left. \frac{d}{dx} x^2 \right|_{x=1}  ::  Subs(diff(x**2, x), x, 1)
\begin{cases} 0, & \text{if } x > 0, \\ 1 & \text{else.} \\ \end{cases}  ::  Piecewise((0, x > 0), (1, True))
\mathbb{1}_{\{x > 0\}} + \mathbb 1[x \le 0]  ::  Indicator(x > 0) + Indicator(x <= 0)
P(y=1|\mathbf{x}) + \Pr[\neg H \mid E]  ::  P(y=1|x) + P(~H|E)
\mathbb{P}\left(A \cap B \,\middle|\, C \cup D\right)  ::  P(A & B | C or D)
P(|X| > 1)P(A)/P(B)  ::  P(abs(X) > 1)*P(A)/P(B)
\mathbb{E}[X^2] - E[X]^2 = \operatorname{Var}(X)  ::  E[X**2] - E[X]**2 = Var(X)
\mathrm{Cov}(X, Y)  ::  Cov(X, Y)
$0 < p \leq 1$.  ::  0 < p <= 1
\[ x \neq 0, \]  ::  x != 0
y \in \{-1, 1\} \land n \notin \mathbb{Z}  ::  y in {-1, 1} and n not in Integers
x = 2 \text{ or } x \in [0, 1)  ::  x = 2 or x in [0, 1)
a = 1 \implies b = 1 \iff c = 1  ::  (a = 1 => b = 1) and (b = 1 <=> c = 1)
"""

REFUSALS = r"""
a/bc  ::  denominator
1/2x  ::  denominator
\log x y  ::  where the argument
\log 2 x  ::  where the argument
\log 2 \cosh x  ::  where the argument
\int_0^1 x_t \, dt  ::  may or may not depend
\frac{\partial}{\partial \theta} f_\theta(x)  ::  may or may not depend
\log a/b  ::  where the argument
\log p(1-p)  ::  where the argument
\log(1+x)^2  ::  argument or to the whole
\log{x}^2  ::  braces
\log{x+1}  ::  braces
\mathbb{E}(X - \mu)^2  ::  argument or to the whole
\sin^{-1} x  ::  inverse
f^{-1}(x)  ::  inverse
a(b+c)  ::  factor or a function
\eta(x) + \eta  ::  both
\Gamma(1 - \Gamma)  ::  both
\pi(x)  ::  constant
\zeta(2)  ::  fixed meaning
B(a, b)  ::  fixed meaning
O(x) + 1  ::  fixed meaning
\operatorname{sinc}(x)  ::  not known
\mathrm{rank} A  ::  not understood
x + \text{const}  ::  not understood
x^10  ::  one character
x_12  ::  one character
L_exp  ::  one character
e^-x  ::  exponent in braces
x^2^3  ::  after a power
2^n!  ::  after a power
n!!  ::  double factorial
\alpha!=0  ::  ambiguous
{a+b}^2  ::  braces
{ab}^2  ::  braces
2\frac{1}{2}  ::  mixed number
1\,000  ::  number cannot follow
. 5  ::  dots
x2  ::  number cannot follow
\max(1,000, x)  ::  separators
1e-3  ::  Euler
eta^{2}  ::  word
sin x  ::  word
pdf(x)  ::  word
x = 1 \quad y = 2  ::  wide space
|2|x|-1|  ::  two ways
p(y|x)  ::  P(A|B)
P(~H \mid E)  ::  is a space
P(\bar H)  ::  complement
\mathbb{E}_x[f(x)]  ::  distribution
E_x[X]  ::  fixed meaning
y' = 2x  ::  prime
y^{(i)}  ::  superscript in brackets
x_{(1)}  ::  order statistic
x_+  ::  positive or negative part
2^T  ::  transpose
\mathbf{x} + x  ::  two different symbols
\phi + \varphi  ::  two different symbols
\frac{\Delta y}{\Delta x}  ::  differential
dy = 2x\,dx  ::  differential
\frac{dy}{dx}  ::  depends on
\frac{d}{dx} f(x) g(x)  ::  under the derivative
\frac{d}{dx} x^2 \cdot x  ::  under the derivative
\frac{d^2}{dx} x  ::  orders
\sum_i x_i  ::  both bounds
\sum_{k=1}^n k + k  ::  used outside
\sum_{i=1}^n a_i + b_i  ::  used outside
\sum_{i=1}^n x_{2i}  ::  one index or two
\sum_{i=1}^n \delta_{ij}  ::  Kronecker
\prod_{i=1}^n a_i \cdot c  ::  under the \prod
\int_0^1 x  ::  differential
\int_0^1 dx\, x  ::  under the integral
\int_0^1 c d x + d \, dx  ::  differential
\max_x x  ::  subscript
\begin{cases} 1 & \text{otherwise} \\ 0 & x > 0 \end{cases}  ::  last case
n \in \mathbb{N}  ::  include 0
x \approx 1  ::  exact
x \pm 1  ::  each sign
1 + \dots + n  ::  dots
a &= b  ::  alignment
\left< x \right>  ::  not supported
$a$ and $b$  ::  one formula
\frac{1}{2  ::  '}'
"""


@pytest.mark.parametrize(("latex", "text"), pairs(READINGS))
def test_latex_gives_the_same_term_as_plain_text(latex, text):
    assert read_latex(latex) == read(text).term


@pytest.mark.parametrize(("latex", "cause"), pairs(REFUSALS))
def test_what_is_ambiguous_or_unsupported_is_refused_with_its_cause(latex, cause):
    with pytest.raises(InputError) as caught:
        read_latex(latex)
    assert cause in caught.value.message
    assert caught.value.source == latex
    assert 0 <= caught.value.position <= len(latex)


@pytest.mark.parametrize("source", ["$2x$", r"2\,x", "2x^{1}", "2x_{1}"])
def test_latex_is_recognised_by_its_markers(source):
    assert read(source).term.op == "mul"


@pytest.mark.parametrize(
    ("latex", "context", "text"),
    [
        ("a(b+c)", Context(variables=frozenset("a")), "a*(b+c)"),
        ("a(b+c)", Context(functions=frozenset("a")), "a(b+c)"),
        ("x_1", Context(indexed=frozenset("x")), "x[1]"),
        ("e^x", Context(variables=frozenset("e")), "e**x"),
        ("x'", Context(variables=frozenset({"x_prime"})), "x_prime"),
        (r"\psi(x)", Context(functions=frozenset({"psi"})), "psi(x)"),
        ("a(1+f(2b)) x_1", Context.of(read("a*f(0)*x[k]").term), "a*(1+f(2*b))*x[1]"),
    ],
)
def test_the_context_settles_the_role_of_a_name(latex, context, text):
    assert read(f"${latex}$", context=context) == read(text)


def test_a_subclass_can_add_a_construct():
    def read_tau(reader):
        reader.take()
        return 2 * PI

    class Extended(LatexReader):
        CONSTRUCTS = LatexReader.CONSTRUCTS | {r"\turn": read_tau}

    assert Extended.read_formula(r"x \turn", Context()) == read("x*(2*pi)").term
