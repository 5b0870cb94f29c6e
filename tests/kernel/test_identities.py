from kernel.scene import posed, refused, search, term

from derivations.kernel.identities import by_identity


def test_identity_gives_no_more_than_its_equation():
    context, goal = posed("gamma(x)*gamma(1 - x) = pi/sin(pi*x)")
    assert by_identity(context, goal, "reflection of gamma", term("x"), search).statement == goal
    with refused():
        by_identity(*posed("gamma(x)*gamma(1 - x) = pi"), "reflection of gamma", term("x"), search)
