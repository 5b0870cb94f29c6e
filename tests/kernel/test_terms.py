import pickle
import weakref

from kernel.scene import at, each, grid, term

from derivations.kernel.normal_form import canonical
from derivations.kernel.terms import negate, num, rename_bound, replace, substitute, var


def test_substitution_renames_an_index_that_would_capture():
    result = substitute(term("Sum(a*k, (k, 1, 3))"), {"a": var("k")})
    assert at(result, {"k": num(10).data}) == 60


def test_substitution_reaches_the_bounds_but_not_the_bound_variable():
    assert substitute(term("Sum(k, (k, 1, k))"), {"k": num(3)}) == term("Sum(k, (k, 1, 3))")


def test_substitution_is_simultaneous():
    assert substitute(term("x - y"), {"x": var("y"), "y": var("x")}) == term("y - x")


def test_a_renamed_index_avoids_the_free_variables():
    assert rename_bound(term("Sum(k*k_, (k, 1, n))"), {"k"}).free == {"k_", "n"}


def test_replacement_leaves_the_scope_of_a_binder_alone():
    assert replace(term("Sum(k + 1, (k, 1, k + 1))"), term("k + 1"), var("n")) == term(
        "Sum(k + 1, (k, 1, n))"
    )


def test_canonical_form_ignores_the_names_of_bound_variables_only():
    assert canonical(term("Sum(j*a, (j, 1, n))")) == canonical(term("Sum(k*a, (k, 1, n))"))
    assert canonical(term("Sum(Symbol('#3')*k, (k, 1, n))")).free == {"#3", "n"}


def test_terms_survive_pickling():
    original = term("Sum(f(k)/3 + 1/2, (k, 1, n))")
    assert pickle.loads(pickle.dumps(original)) == original


@each("""
    x < y
    x >= y and 1/x = 1
    x <= 0 or log(x) > y
    x > 0 => y != x
    not x in Integers
""")
def test_negation_has_the_other_truth_value_and_the_same_domain(case):
    formula = term(case)
    for values in grid(formula):
        assert at(negate(formula), values) == {True: False, False: True, None: None}[at(formula, values)]


def test_equal_terms_stay_one_object_while_others_are_freed():
    kept, brief = var("x") ** 2 + 1, weakref.ref((var("brief") + 1).args[0])
    assert any(num(count) and brief() is None for count in range(10**7))
    assert var("x") ** 2 + 1 is kept is pickle.loads(pickle.dumps(kept))
