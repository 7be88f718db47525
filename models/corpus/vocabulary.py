"""The closed classes of words that the rules name. Verbs and nouns are lemmas."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _map(**classes: str) -> dict[str, str]:
    return {word: name.replace("_", " ") for name, words in classes.items() for word in words.split()}


# What a verb says of the clause that it governs.
SPEECH = _set(
    "say announce report confirm tell add note state disclose admit acknowledge reveal explain write testify declare "
    "stress emphasize concede recall mention indicate inform reiterate repeat continue observe point tweet respond "
    "reply conclude advise remark comment"
)
ASSERTING = SPEECH | _set(
    "show find know learn discover realize prove remember notice regret see mean rule determine "
    "alert notify remind demonstrate"
)
ATTITUDES = _map(
    allegedly="claim allege accuse charge contend insist argue maintain assert rumour rumor complain boast",
    may="think believe expect suggest suspect predict estimate fear hope speculate feel forecast warn assume seem "
    "appear anticipate project worry understand",
    will="agree promise pledge vow decide",
    should="propose recommend demand request urge ask",
)
DENYING = _set("deny dispute doubt refute reject dismiss pretend wish imagine wonder question lie suppose")
FACT_NOUNS = _set("fact news announcement revelation disclosure confirmation problem truth result reality difference")
IMPLICATIVE = _set("manage begin start continue happen proceed get come keep finish complete spend end")
WEIGHING = _set("consider discuss contemplate explore study")
CAUSATIVE = _set("force compel lead cause prompt")
CONTROLLING = CAUSATIVE | _set(  # the verb's object is who acts: "urged B to sell"
    "ask urge tell want expect allow order require encourage invite persuade convince enable permit authorize press "
    "pressure push direct instruct advise warn challenge help need like get believe consider appoint hire choose"
)
RAISING = _set(
    "expect say believe think report rumour rumor schedule set suppose agree likely unlikely due seem appear be go"
)

# Words that make a clause less than asserted.
NEGATIVE_ADVERBS = _set("not n't never neither nor hardly scarcely rarely seldom almost nearly")
NEGATIVE_DETERMINERS = _set("no neither")
NEGATIVE_PRONOUNS = _set("none nobody nothing neither few")
HEDGES = _map(
    allegedly="allegedly supposedly purportedly ostensibly falsely",
    reportedly="reportedly",
    may="probably possibly perhaps maybe likely potentially tentatively conditionally provisionally",
)
MODAL_FORMS = {"'ll": "will", "wo": "will", "ca": "can", "'d": "would", "sha": "shall", "ought": "should"}
CONDITIONS = _set("if unless whether provided providing assuming lest")
PRESUPPOSING = _set("after by since despite while upon following before")  # "after buying B"
AFTER = _set("after following since")
HEARSAY = _set("rumor rumour speculation allegation")
EFFORTS = _set("difficulty trouble time problem job way luck")  # "had trouble finding B"
TEMPORAL = _set("when once after before as whenever")

# Nouns for an act that is yet to happen, with the marker that they give it.
INTENTS = _map(
    agree_to="agreement accord pact contract deal commitment",
    plan_to="plan intention intent letter decision",
    offer_to="offer bid proposal tender",
    try_to="attempt effort move push",
    promise_to="promise pledge",
    be_able_to="ability power",
    refuse_to="refusal",
    fail_to="failure",
    be_entitled_to="option right warrant approval permission authority",
    may="talk negotiation discussion",
)
EXECUTABLE = _set("offer bid tender deal option right warrant")  # completing one of these is the act itself
RESPONDING = _set("reject receive accept approve oppose block consider")  # to another's offer
CANCELLING = _set("terminate cancel end abandon withdraw drop scrap rescind call break suspend halt block reject")
COMPLETING = _set("complete close consummate finalize finalise conclude finish effect exercise")
PENDING = _set(
    "proposed planned pending possible potential prospective intended attempted expected eventual contemplated "
    "suggested any future impending upcoming rumoured rumored hostile unsolicited"
)
OCCURRING = _set("happen occur come lead result follow last")
CALLED_OFF = _set("failed aborted abandoned cancelled canceled terminated blocked unsuccessful")
UNREALISING = CANCELLING | _set(
    "approve announce propose plan consider expect seek discuss oppose finance fund negotiate study explore pursue "
    "recommend clear review delay postpone prevent authorize favor favour support back allow permit challenge fight "
    "avoid deny start begin launch require await examine investigate evaluate vote accept endorse stop bar make "
    "involve include contemplate threaten thwart urge want mull weigh extend resist be have"
)

# Nouns that name an event, with its verb and the preposition of its object.
EVENT_NOUNS = {
    **{noun: (verb, "of") for noun, verb in _map(
        acquire="acquisition", purchase="purchase", take_over="takeover", buy_out="buyout", sell="sale",
        invade="invasion", annex="annexation", appoint="appointment", nominate="nomination", defeat="defeat",
        destroy="destruction", discover="discovery", invent="invention", endorse="endorsement", reject="rejection",
        criticize="criticism", occupy="occupation", assassinate="assassination", murder="murder", kill="killing",
        arrest="arrest", dismiss="dismissal", fire="firing", approve="approval", create="creation", seize="seizure",
        capture="capture", launch="launch", release="release", use="use", own="ownership", investigate="investigation",
    ).items()},
    "merger": ("merge with", "with"),
    "meeting": ("meet with", "with"),
    "marriage": ("marry", "to"),
    "visit": ("visit", "to"),
    "attack": ("attack", "on"),
    "investment": ("invest in", "in"),
    "victory": ("beat", "over"),
    "withdrawal": ("withdraw from", "from"),
}  # fmt: skip

OWNABLE = _set(  # the types that a possessive is taken to own; "Ana's arrival" owns nothing
    "person people organization government government_agency military building product written_work "
    "finance law living_thing"
)
COPULAS = _set("be become remain stay seem appear prove feel look grow get")
REGARDING = _map(to="attribute liken compare", **{"as": "see view regard describe treat portray dismiss cast"})
LIGHT_VERBS = _set("make take give have do declare hold pay put get reach file launch wage place play keep set lay")
IDIOMS = _set(
    "course fact addition example instance turn general particular least all effect principle "
    "part total exchange behalf return order hand condition"
)  # "in fact"

# Deals.
DEALING = _set("buy acquire purchase sell merge") | {"take over", "buy out"}
CORPORATE = DEALING | _set("agree sign complete plan offer intend own terminate")  # "X said it agreed": X is a firm
HOLDING = {"own": "own", "hold": "own", "have": "own", "control": "control", "take": "acquire", "obtain": "acquire"}
RESIZING = _set("raise increase boost lift cut reduce lower trim retain keep build accumulate get gain receive")
TRANSFERRING = _set("sell buy acquire purchase give send transfer lend lease license pay donate award grant receive")
PARTING = _set("sell divest lose cede relinquish surrender forfeit")
STAKES = _set("stake share interest stock holding shareholding equity pct percent % cent majority minority half part")
COMPANY_PARTS = _set("unit subsidiary division affiliate business operation arm group")
COMPANY_NOUNS = _set("company firm corporation bank group airline maker retailer insurer conglomerate")

# Noun phrases.
QUANTIFIERS = _set(
    "one some many most all several few both each any none lot number couple dozen hundred thousand million handful "
    "plenty bunch series kind sort type much more rest amount score ten tonne ton barrel pound dlrs dollar worth total"
)
PRIVATIVE = (
    PENDING - {"any", "hostile", "unsolicited"} | CALLED_OFF | _set("former alleged fake false suspected so-called")
)
RANKS = PRIVATIVE | _set("vice deputy assistant chief prime acting attorney")  # adjectives that change a role
EMPTY_NOUNS = _set(
    "thing something anything everything nothing someone anyone everyone somebody anybody everybody nobody none "
    "one other way lot"
)
CIRCUMSTANCES = _set("way time reason day year")  # "the day he left" has no object
RELATIVE_TAGS = _set("WDT WP WP$")
TITLES = {
    **{"sen": "senator", "rep": "representative", "gov": "governor", "gen": "general", "prof": "professor"},
    **{"lt": "lieutenant", "col": "colonel", "sgt": "sergeant", "capt": "captain", "rev": "reverend", "ceo": "ceo"},
}
HONORIFICS = _map(m="mr sir lord king prince", f="mrs ms miss lady dame queen princess")
