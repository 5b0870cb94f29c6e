"""What `increasing` and `convex` say of derivatives."""

from kernel.scene import each, verdict


@each("""
    g(y) >= g(x) + diff(g(x), x)*(y - x); convex(g)
    g(y) >= g(x); convex(g); g'(x) = 0
    diff(g(x), x, 2) >= 0; convex(g)
    diff(g(x), x) >= 0; increasing(g)
""")
def test_law_is_proved(case):
    assert verdict(case).status == "proved"


@each("""
    diff(g(x), x) > 0; increasing(g)
    diff(g(x), x) >= 0; convex(g)
    diff(g(x), x, 2) >= 0; increasing(g)
""")
def test_false_law_is_refuted(case):
    assert verdict(case).status == "refuted"
