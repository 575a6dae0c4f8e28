"""Lists words for thousands and more that are not read. Their values vary by language, as that of "billions" does."""

# These are written with a full stop, which ends no sentence.
ABBREVIATED = frozenset("tsd mio mrd mld mln tys mdr тыс млн млрд".split())
FOREIGN_SCALES = ABBREVIATED | frozenset(
    """thousands millions billions trillions lakhs crores tausend millionen milliarde milliarden billionen mille
    milliard milliards mil millón millon millones millardo millardos billón billones milhão milhões bilhão bilhões
    mila milione milioni miliardo miliardi duizend miljoen miljoenen miljard miljarden biljoen tusen tusind millioner
    milliarder miljon miljoner miljarder tuhatta miljoona miljoonaa miljardia tysięcy tysiące milion miliony milionów
    milionů milioane miliard miliardy miliardów miliarde millió milliárd milyon milyar juta miliar тысяч тысячи миллион
    миллиона миллионов миллиард миллиарда миллиардов teur keur meur md€ mds€ mkr mnok msek mdkk""".split()
)
# These stand in text that has no spaces.
UNSPACED_SCALES = "千万萬亿億兆만억"
