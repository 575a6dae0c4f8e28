"""Lists the function words and the endings of the languages, besides English, in which a question is recognised."""

from typing import NamedTuple

from riverbank.text.words.grammar import word_set


class Language(NamedTuple):
    """Words are in lower case, with no accents. `name` is the Snowball stemmer's, and `endings` follow its stems."""

    name: str
    function_words: frozenset[str]
    endings: frozenset[str]
    capitalises_nouns: bool = False


GERMAN = Language(
    "german",
    word_set(
        """wer wen wem wessen was wann wo wohin woher warum wieso weshalb wozu wofur womit wie wieviel wieviele viel
        viele lang lange oft hoch welche welcher welches welchen welchem der die das den dem des ein eine einer
        eines einen einem ich du er sie es wir ihr man mir mich uns sich mein meine meinen meiner unser unsere ist
        sind bin war waren wird werden wurde wurden hat haben habe gibt kann konnen darf durfen muss mussen soll
        sollen und oder wenn dass ob in im an am auf aus bei beim fur mit nach von vom vor zu zum zur um uber bis
        pro"""
    ),
    word_set("e en er es em n s t et st te ten ung ungen"),
    capitalises_nouns=True,
)
FRENCH = Language(
    "french",
    word_set(
        """qui que qu quoi quand ou pourquoi comment combien quel quelle quels quelles lequel laquelle le la les l
        un une des du de d ce cet cette ces c je j tu il elle on nous vous ils elles se me y t mon ma mes notre nos
        votre vos son sa ses leur est sont suis etait a ai ont avons avez peut peux puis peuvent doit dois doivent
        faut et si au aux en dans sur pour par avec chez"""
    ),
    word_set("e s es ee ees er ent ez ons ir it x ation ations ement ements"),
)
SPANISH = Language(
    "spanish",
    word_set(
        """que quien quienes cuando donde adonde como cual cuales cuanto cuanta cuantos cuantas el la los las lo un
        una unos unas de del al yo me se nos le les mi mis su sus nuestro nuestra este esta estos estas es son estan
        era fue hay ha han tengo tiene tienen puedo puede pueden debo debe deben y o si a en por para con sobre"""
    ),
    word_set("o a e os as es s ar er ir an en ado ada ados adas ido ida"),
)
ITALIAN = Language(
    "italian",
    word_set(
        """chi che cosa quando dove perche come quale quali qual quanto quanta quanti quante il lo la i gli le l un
        uno una di del della dei delle dell al alla nel nella mi si ci mio mia e sono ho ha hanno viene posso puo
        devo deve o se a da in con su per"""
    ),
    word_set("o a e i are ere ire ato ata ati ate ano"),
)
PORTUGUESE = Language(
    "portuguese",
    word_set(
        """que quem quando onde porque como qual quais quanto quanta quantos quantas o a os as um uma de do da dos
        das no na nos nas ao eu me se meu minha e sao esta estao foi ha tem tenho posso pode devo deve ou em por
        para com"""
    ),
    word_set("o a e os as es s ar er ir am em ado ada"),
)
DUTCH = Language(
    "dutch",
    word_set(
        """wie wat wanneer waar waarom hoe hoeveel lang vaak welke welk de het een ik je jij u we wij er mijn ons
        onze is zijn was wordt worden heb heeft hebben kan kunnen mag mogen moet moeten en of als in op aan van voor
        met bij naar per"""
    ),
    word_set("e en s t de den ing ingen"),
)
LANGUAGES = (GERMAN, FRENCH, SPANISH, ITALIAN, PORTUGUESE, DUTCH)

ARTICLES = word_set("der die das den dem le la les un el los las lo il het")
# An English question can have these too, as words, abbreviations or parts of names, so they show no language.
ALSO_ENGLISH = word_set(
    """was war die man den bin hat am an in im um pro mit dem des der das von zu lang uber ob er es du
    comment pour son par on a ai me ma y t c d j l ce il le la les de un en et si sa se au aux est ont sur ou dans tu
    el los las lo del al yo mi mis sus su era hay ha han con para o que como come dove chi che i e di da dei della ci ho
    uno os as do dos no na nos ao eu em com sao tem is of we met per mag op van het u ons hoe wat als kan
    bis oft mon les notre quanta dell mia uma nas foi fur una chez"""
)
