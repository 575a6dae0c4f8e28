"""Lists legal forms, countries, and the words that mark a class as one of people or of places."""

# Each spelling of a legal form, without its dots, and the form it stands for.
LEGAL_FORMS = {
    **{form: form for form in "llc llp lp plc gmbh ag sa sas sarl spa srl bv nv ab as asa oy oyj aps kk".split()},
    **{"inc": "inc", "incorporated": "inc", "corp": "corp", "corporation": "corp", "a/s": "as"},
    **{"ltd": "ltd", "limited": "ltd", "co": "co", "pty": "pty", "pte": "pte", "pvt": "pvt"},
}
# These are also ordinary words, so they count only with this capitalisation: "Nordic AS", not "Thermal Spa".
CASED_LEGAL_FORMS = {"as": ("AS",), "spa": ("SpA", "SPA"), "ab": ("AB",), "sa": ("SA",), "ag": ("AG",)}

COUNTRIES = frozenset(
    name.strip()
    for name in """afghanistan, albania, algeria, andorra, angola, argentina, armenia, australia, austria, azerbaijan,
    bahamas, bahrain, bangladesh, barbados, belarus, belgium, belize, benin, bhutan, bolivia, bosnia and herzegovina,
    botswana, brazil, brunei, bulgaria, burkina faso, burundi, cambodia, cameroon, canada, chad, chile, china, colombia,
    congo, costa rica, croatia, cuba, cyprus, czech republic, czechia, czechoslovakia, denmark, dominican republic,
    ecuador, egypt, el salvador, england, eritrea, estonia, ethiopia, fiji, finland, france, gabon, gambia, georgia,
    germany, ghana, great britain, greece, guatemala, guinea, guyana, haiti, honduras, hungary, iceland, india,
    indonesia, iran, iraq, ireland, israel, italy, ivory coast, jamaica, japan, jordan, kazakhstan, kenya, korea,
    kosovo, kuwait, kyrgyzstan, laos, latvia, lebanon, liberia, libya, liechtenstein, lithuania, luxembourg, madagascar,
    malawi, malaysia, mali, malta, mauritius, mexico, moldova, monaco, mongolia, montenegro, morocco, mozambique,
    myanmar, namibia, nepal, netherlands, new zealand, nicaragua, niger, nigeria, north korea, north macedonia,
    northern ireland, norway, oman, pakistan, palestine, panama, papua new guinea, paraguay, peru, philippines, poland,
    portugal, qatar, romania, russia, rwanda, saudi arabia, scotland, senegal, serbia, sierra leone, singapore,
    slovakia, slovenia, somalia, south africa, south korea, soviet union, spain, sri lanka, sudan, sweden, switzerland,
    syria, taiwan, tajikistan, tanzania, thailand, togo, trinidad and tobago, tunisia, turkey, turkmenistan, uganda, uk,
    ukraine, united arab emirates, united kingdom, united states, united states of america, uruguay, us, usa,
    uzbekistan, venezuela, vietnam, wales, yemen, yugoslavia, zambia, zimbabwe""".split(",")
)

PERSON_CLASSES = frozenset("person people human individual employee author artist athlete politician actor".split())
PLACE_CLASSES = frozenset("place location city country town village region state settlement area".split())
# Some ontologies, such as schema.org, declare kinds of value as classes. Each stands for an XSD datatype.
VALUE_CLASSES = {
    **{"text": "string", "string": "string", "url": "anyURI", "boolean": "boolean", "duration": "duration"},
    **{"number": "decimal", "float": "decimal", "integer": "integer"},
    **{"date": "date", "datetime": "dateTime", "year": "gYear"},
}
