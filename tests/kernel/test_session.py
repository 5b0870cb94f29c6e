import pickle

from kernel.scene import given, term

from derivations.kernel.context import context_of
from derivations.search.prover import Prover

NEEDS_Z3 = term("x**2 + y**2 >= x*y")


def test_released_session_holds_no_solver_and_does_the_same_work_again():
    session = given().session
    costs = []
    for _ in range(2):
        session.release()
        session.renew()
        assert (session.solver, session.contexts, session.answers) == (None, {}, {})
        assert context_of(session, ()).entails(NEEDS_Z3)
        assert session.solver is not None
        costs.append(session.spent)
    assert costs[0] == costs[1]


def test_session_pickles_as_a_fresh_one_with_its_limits():
    context = given()
    assert context.entails(NEEDS_Z3)
    copy = pickle.loads(pickle.dumps(context.session))
    assert (copy.budget, copy.seconds) == (context.session.budget, context.session.seconds)
    assert (type(copy.advisor), copy.spent, copy.solver, copy.contexts) == (Prover, 0, None, {})
