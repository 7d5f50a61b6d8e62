"""English words that carry grammar and no topic, by word class."""

_CLASSES = {
    "determiners": """a an the this that these those each every either neither some any no all both
        few many much more most less least several such other others another same own enough""",
    "pronouns": """i me my mine myself we us our ours ourselves you your yours yourself yourselves
        he him his himself she her hers herself it its itself they them their theirs themselves
        one ones oneself someone somebody something anyone anybody anything everyone everybody
        everything nobody nothing none who whom whose which what whoever whatever whichever""",
    "prepositions": """about above across after against along among amongst around as at before
        behind below beneath beside besides between beyond by despite down during except for from
        in inside into near of off on onto out outside over per since through throughout till to
        toward towards under unlike until up upon via with within without""",
    "conjunctions": """and or nor but yet so if unless because although though while whereas
        whether than when whenever where wherever whereby wherein why how""",
    "auxiliaries": """am is are was were be been being has have had having do does did doing done
        can cannot could may might must shall should will would""",
    "what an apostrophe leaves": """s t d ll m re ve don doesn didn isn aren wasn weren hasn haven
        hadn couldn shouldn wouldn""",
    "adverbs": """not also too very quite rather just only even still again already ever never
        always here there then now thus hence therefore however else""",
    "the hedges of a dictionary": """especially usually typically often sometimes generally
        commonly chiefly mainly mostly various certain etc e g eg ie used""",
}

ENGLISH = frozenset(word for words in _CLASSES.values() for word in words.split())
