"""Lists which languages and regions write a decimal comma, and which a decimal point, by their BCP 47 subtags."""

DECIMAL_COMMA = frozenset(
    """af az be bg br bs ca cs da de el eo es et eu fi fo fr fy gl hr hu hy id is it ka kk kl km ky lb lo lt lv mk nb nl
    nn no pl pt ro ru se sk sl sq sr sv tk tr tt uk uz vi""".split()
)
DECIMAL_POINT = frozenset(
    "am bn cy en fil ga gd gu he hi ja kn ko ml mn mr ms mt my ne pa si sw ta te th tl ur yue zh".split()
)
# The regions where a language that has a decimal comma elsewhere has a point.
POINT_REGIONS = {
    "de": frozenset({"ch", "li"}),
    "it": frozenset({"ch"}),
    "es": frozenset("bz cu do gt hn mx ni pa pe pr sv us".split()),
}
# The regions where both are common, so that the tag decides nothing.
UNDECIDED_REGIONS = {"en": frozenset({"za"}), "es": frozenset({"419"})}
