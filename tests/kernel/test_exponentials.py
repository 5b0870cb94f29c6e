from kernel.scene import disagreements, each, posed


@each("""
    log(x**2*y**3)
    log(-x) + log(12/35)
    log(Abs(x - y)*exp(x)*sqrt(y**2 + 1))
    log(x*y); x < 0
    exp(log(x**2)/2)
    exp(3*log(x*y)/2 - x/3 + x/2)
    exp(y*log(x))
    exp(log(x)/y)
    exp(log(x)/61)
    exp((x + 1)/(y + 1))
    sqrt(x**2*y)
    sqrt(8*x/y)
    sqrt(sqrt(x**2)*exp(y))
    (x*y)**(-3/2)
    (x**2)**(1/6)*Abs(x)**(1/4)
    sqrt(x - x)
    (x**2)**(1/3)
    Abs(-2*x**3*y**2)
    Abs(x - y); x <= y
    Abs(x*y - 1); x > 0
    Abs(sqrt(x) - 1)
""")
def test_normal_form_keeps_the_value_wherever_the_term_is_defined(case):
    context, item = posed(case)
    assert not disagreements(context.where_defined(item), context.simplify(item), item)
