"""Lists English verbs, in their base form."""

from riverbank.text.words.grammar import word_set

# Base form, past tense and past participle.
IRREGULAR = tuple(
    forms.split("/")
    for forms in """become/became/become begin/began/begun break/broke/broken bring/brought/brought build/built/built
    buy/bought/bought choose/chose/chosen come/came/come draw/drew/drawn drive/drove/driven fall/fell/fallen
    feed/fed/fed fight/fought/fought fly/flew/flown forbid/forbade/forbidden get/got/gotten give/gave/given go/went/gone
    grow/grew/grown hear/heard/heard hold/held/held keep/kept/kept know/knew/known lead/led/led leave/left/left
    lose/lost/lost make/made/made mean/meant/meant meet/met/met oversee/oversaw/overseen pay/paid/paid put/put/put
    rebuild/rebuilt/rebuilt rewrite/rewrote/rewritten run/ran/run say/said/said see/saw/seen sell/sold/sold
    send/sent/sent set/set/set shoot/shot/shot show/showed/shown sing/sang/sung speak/spoke/spoken spend/spent/spent
    spin/spun/spun split/split/split stand/stood/stood take/took/taken teach/taught/taught tell/told/told
    think/thought/thought understand/understood/understood underwrite/underwrote/underwritten win/won/won
    withdraw/withdrew/withdrawn write/wrote/written born/born/born""".split()
)

# Verbs that can start an imperative sentence.
INSTRUCTIONS = word_set(
    """abort acknowledge add adjust alert allow announce apply approve archive ask assign attach avoid back begin block
    boot bring build bump call cancel capture change check checkout choose clean clear click clone close collect commit
    compare complete configure confirm connect consider contact continue copy cordon create deactivate declare decrease
    decrypt define delete demote deploy destroy detach determine disable disconnect do document double-check download
    drain drop dump edit email enable encrypt ensure enter escalate establish examine execute exit expand export extend
    extract fail fetch fill find fix flush follow force freeze gather generate get give go grant identify import
    increase inform initialise initialize insert inspect install investigate invoke isolate issue keep kill launch leave
    let list load locate lock log login look lower make mark measure merge migrate modify monitor mount move navigate
    note notify obtain open page paste patch pause perform pick ping place plug point post power prepare press proceed
    promote provision publish pull purge push put query raise re-enable re-run read reboot rebuild recreate record
    recover redeploy redesign reduce refer refresh register reinstall release reload remember remove rename renew repair
    repeat replace replay report request rerun reset resize resolve restart restore resume retry return revert review
    revoke roll rollback rotate run save scale scan schedule search see select send set shut sign silence snapshot ssh
    start stop submit suspend swap switch sync tag tail take tell terminate test trigger try turn type uncordon
    uninstall unlock unmount unplug update upgrade upload use validate verify view visit wait watch write"""
)

COMMON = INSTRUCTIONS | word_set(
    """accept acquire act agree appear attend audit become belong buy carry claim come compete compose consist contain
    cost cover default deliver gain last take qualify accrue lock depend describe design develop die direct distribute
    earn emit employ exist expire expose
    feature focus form found fund govern grow handle head help hire hold host include insure involve join know lead lie
    live maintain manage manufacture marry mean meet need offer operate oversee own pay play process produce protect
    provide receive regulate rely remain represent require reside retain say sell serve ship show specialise specialize
    sponsor star store study succeed supersede supply support teach tell think trade want win work"""
)

# With these verbs, a phrase after the object describes the object: "Jane founded Acme in 1995".
CREATING = word_set(
    """found co-found establish create build form incorporate release launch publish open acquire buy introduce invent
    dissolve close retain keep review rotate store"""
)

# Facts stated with these verbs stay true for ever.
AUTHORING = word_set("write compose design develop record produce name born")

# After these verbs, a number is a total only before one of these nouns: "employs 3 apprentices" is not a total.
COUNTED = {"employ": word_set("people persons staff workers employees personnel")}

# Verbs and adjectives that report a claim as true.
AFFIRMING = word_set("confirm announce state show note say record disclose verify prove reveal know true report mean")
