"""What an equation between integrals without bounds claims."""

from ..kernel import NotShown, Term, bind, map_args, substitute, subterms, var


def up_to_a_constant(claim: Term) -> Term:
    """Read an equation between antiderivatives as the equation between their derivatives."""
    names = {part.args[1] for part in subterms(claim) if part.op == "antiderivative"}
    if claim.op == "and":
        return map_args(claim, lambda link: up_to_a_constant(link) if "antiderivative" in link.ops else link)
    if claim.op != "=" or len(names) != 1 or (x := names.pop()).op != "var":
        raise NotShown
    return map_args(claim, lambda side: _differentiated(side, x.data))


def _differentiated(term: Term, name: str) -> Term:
    inner = [arg for arg in term.args if "antiderivative" in arg.ops]
    if not inner:
        if term.op == "antiderivative":
            return substitute(term.args[0], {term.data: var(name)})
        return bind("diff", name, term, var(name))
    if term.op in ("add", "neg"):
        return map_args(term, lambda arg: _differentiated(arg, name))
    scaled = term.op == "mul" or (term.op == "div" and inner[0] is term.args[0])
    if scaled and len(inner) == 1 and all(arg is inner[0] or name not in arg.free for arg in term.args):
        return map_args(term, lambda arg: _differentiated(arg, name) if arg is inner[0] else arg)
    raise NotShown
