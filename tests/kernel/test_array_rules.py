"""The rules for arrays check what is proposed to them, and the rules for numbers refuse arrays."""

import pytest
from soundness.matrix_claims import claim_of

from derivations.elaboration import model_of
from derivations.kernel import Lambda, NotShown, rules, var
from derivations.kernel.rules import Bound, Inequality
from derivations.notation import read
from derivations.proving.claims import read_claim
from derivations.search.decision import new_session, prover_of


def posed(line):
    written = claim_of(line)
    claim = read_claim(written.statement, written.assumptions)
    model, session = model_of(claim.statement, claim.assumptions), new_session(100_000)
    return rules.context_of(session, model.assumptions), model.claim, prover_of(session).at(1)


def test_a_rule_for_numbers_refuses_arrays():
    context, goal, _ = posed("A @ B = A @ B :: A B: n,n")
    with pytest.raises(NotShown):
        rules.directly(context, goal, 2)


@pytest.mark.parametrize(
    "line",
    [
        "A @ B = B @ A :: A B: n,n",
        "B @ A = eye(n) :: A: m,n; B: n,m; A @ B = eye(m)",
        "x = 0 :: x: n; c*x = 0",
        "x.T @ A @ x = 0 :: A: n,n; x: n; A = A.T",
        "det(Q @ D @ Q.T + eye(n)) = det(D + eye(n)) :: Q D: n,n",
        "positive_definite(X.T @ X) :: X: n,d",
        "positive_semidefinite(X.T @ diag(v) @ X) :: X: n,d; v: n",
        "K = K.T :: K: n,n; x: n; ForAll(K[i, i] = x[i], (i, 1, n))",
        "Sum(x[i], (i, 1, n)) = n*x[1] :: x[i]: d",
    ],
)
def test_the_algebra_proves_no_false_claim(line):
    context, goal, tactic = posed(line)
    with pytest.raises(NotShown):
        rules.by_matrix_algebra(context, goal, (), 2, tactic)


@pytest.mark.parametrize(
    ("rule", "true", "false"),
    [
        (
            lambda context, goal, _: rules.by_premise(context, goal),
            "A = A.T :: A: n,n; A = A.T",
            "A = A.T :: A: n,n; A = -A.T",
        ),
        (
            rules.by_quadratic_form,
            "positive_semidefinite(X.T @ X) :: X: n,d",
            "positive_definite(X.T @ X) :: X: n,d",
        ),
        (
            rules.by_definiteness,
            "det(S) > 0 :: S: n,n; positive_definite(S)",
            "det(S) > 0 :: S: n,n; positive_semidefinite(S)",
        ),
        (rules.by_entries, "tr(A @ B) = tr(B @ A) :: A B: 2,2", "A @ B = B @ A :: A B: 2,2"),
        (
            rules.termwise,
            "Sum((c[i]*A @ B).T, (i, 1, k)) = Sum(c[i]*B.T @ A.T, (i, 1, k)) :: A B: n,n",
            "Sum((c[i]*A @ B).T, (i, 1, k)) = Sum(c[i]*A.T @ B.T, (i, 1, k)) :: A B: n,n",
        ),
    ],
    ids=["premise", "quadratic form", "definiteness", "entries", "term by term"],
)
def test_a_rule_takes_a_true_claim_and_refuses_its_false_twin(rule, true, false):
    context, goal, tactic = posed(true)
    assert rule(context, goal, tactic).statement == goal
    with pytest.raises(NotShown):
        rule(*posed(false))


def chosen_by(test):
    return f"Sum(Piecewise((x, {test}), (0*x, True)), (i, 1, n))"


def test_a_choice_by_two_indices_picks_one_term():
    context, goal, tactic = posed(f"{chosen_by('i = 1')} = x :: x: n")
    assert rules.by_matrix_algebra(context, goal, (), 2, tactic).statement == goal


@pytest.mark.parametrize(
    "claim",
    [
        f"{chosen_by('i = 2')} = x",
        f"{chosen_by('i = n/2 + 1/2')} = x",
        f"{chosen_by('i != 1')} = x",
        f"{chosen_by('i >= 1')} = (n - 1)*x",
    ],
)
def test_a_choice_picks_a_term_only_by_an_equal_index_in_range(claim):
    context, goal, tactic = posed(f"{claim} :: x: n")
    with pytest.raises(NotShown):
        rules.by_matrix_algebra(context, goal, (), 2, tactic)


def test_a_square_needs_a_semidefinite_weight():
    for premise, is_shown in (("positive_semidefinite(S)", True), ("S = S.T", False)):
        context, goal, tactic = posed(f"x.T @ S @ x >= 0 :: S: n,n; x: n; {premise}")
        _, weight, vector = goal.args[0].args
        try:
            rules.by_matrix_algebra(context, goal, [Inequality(Bound.SQUARE, (vector,), weight)], 1, tactic)
        except NotShown:
            assert not is_shown
        else:
            assert is_shown


def test_the_chain_rule_needs_a_smooth_function():
    context, goal, tactic = posed("0*grad(norm(x), x) = 0*x :: x: n")
    with pytest.raises(NotShown):
        rules.by_differentiating(context, goal, tactic)


def test_an_abstraction_must_give_the_goal_back():
    context, goal, tactic = posed("norm(x) + norm(y) = norm(y) + norm(x) :: x y: n")
    general, (first, second) = read("a[1] + b[1] = b[1] + a[1]").term, goal.args[0].args

    def abstracted(a, b):
        return rules.by_abstraction(
            context, goal, general, [], {"a": Lambda(("k",), a), "b": Lambda(("k",), b)}, tactic
        )

    assert abstracted(first, second).statement == goal
    for wrong in (first, var("n")):
        with pytest.raises(NotShown):
            abstracted(first, wrong)
