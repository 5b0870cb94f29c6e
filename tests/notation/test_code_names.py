import pytest

from derivations import InputError
from derivations.notation import read


@pytest.mark.parametrize(
    ("code", "meaning"),
    [
        ("relu(1 - y*F)", "max(1 - y*F, 0)"),
        (r"\operatorname{ReLU}(x)", "max(x, 0)"),
        ("np.log1p(numpy.exp(-y*F))", "log(1 + exp(-y*F))"),
        ("2*math.expm1(x)", "2*(exp(x) - 1)"),
        ("F.softplus(-y*F)", "softplus(-y*F)"),
        ("-torch.nn.functional.logsigmoid(x)", "-log(sigmoid(x))"),
        ("np.logaddexp(0, x)", "log(exp(0) + exp(x))"),
        ("np.maximum(0., x) + torch.minimum(x, 1)", "max(0, x) + min(x, 1)"),
        ("np.square(-x)**3", "((-x)**2)**3"),
        ("np.power(x + 1, n)", "(x + 1)**n"),
        ("np.where((x > 0) | (y == 1), a, b)", "Piecewise((a, x > 0 or y = 1), (b, True))"),
        ("np.clip(x, a, b)", "min(max(x, a), b)"),
        ("np.clip(x, None, b)", "min(x, b)"),
        ("np.clip(x, 0, np.inf)", "max(x, 0)"),
        ("torch.clamp(x, min=0)", "max(x, 0)"),
        ("clamp(x, max=b, min=a)", "min(max(x, a), b)"),
        ("math.log(x, 2)", "log(x, 2)"),
        ("np.pi*math.e**x + e", "pi*exp(1)**x + e"),
        ("np.arctan(x) + torch.special.expit(x)", "atan(x) + sigmoid(x)"),
    ],
)
def test_code_means_its_definition(code, meaning):
    assert read(code) == read(meaning)


def test_the_names_of_code_stay_free_for_variables():
    assert read("power[i] + square + np").term.free == {"i", "square", "np"}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("np.max(x, 0)", "axes"),
        ("torch.min(x, y)", "axes"),
        ("np.mean(x)", "axes"),
        ("np.log(x, 2)", "one argument"),
        ("np.maximum(x, y, z)", "two arguments"),
        ("F.softplus(x, 2)", "one argument"),
        ("F.softplus(x, beta=2)", "an option"),
        ("F.clamp(0, 1)", "not known"),
        ("x.exp()", r"exp\(x\)"),
        ("self.gamma", "not known"),
        ("np.random.beta(a, b)", "not known"),
        ("np.f(x)", "not known"),
        ("np.diff(x, y)", "not known"),
        ("np.exp[x]", "not known"),
        ("np.nan", "not a known constant"),
        ("random(np.e)", "bare names"),
        ("clip(x)", "a bound"),
        ("clip(x, 0, min=1)", "write the bounds"),
        ("clip(x, 0, 1, y)", "write the bounds"),
        ("square(x + 1) + square", "both as a variable and as a function"),
    ],
)
def test_code_that_would_be_misread_is_refused(code, message):
    with pytest.raises(InputError, match=message):
        read(code)
