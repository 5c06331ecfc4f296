"""The English web's vocabulary."""

from benchmarks.web.language import Kind, Language, parts

WORDS = {
    "adjective": """Silent Broken Golden Last Hidden Crimson Wild Lost Burning Frozen Electric Little
        Dark Endless Hollow Savage Sweet Bitter Lonely Secret Iron Velvet Northern Distant Final
        Restless Blue Perfect Wicked Quiet Fallen Neon Ancient Reckless Gentle Scarlet Empty Brave
        Strange Lucky Pale Young Crooked Bright Sacred Stolen Heavy Tender Foreign Midnight Rusty
        Invisible Grand Cold Deep Royal""",
    "noun": """River Night Heart City Shadow Road Fire Garden Storm Kingdom Mirror Summer Winter Island
        Wolf Dream Machine Harbor Promise Crown Ghost Letter Ocean Mountain Star Train House Empire
        Angel Desert Moon Thunder Window Forest Bridge Soldier Stranger Horizon Dance Witness Valley
        Rain Tower Sister Hunter Signal Morning Circus Frontier Memory Engine Lantern Orchard Voyage
        Thief Doctor Planet Echo Border Castle Diamond Feather Highway Journey Knight Legacy Meadow
        Outlaw Palace Queen Rebel Saint Tiger Union Verdict Whisper Anchor Canyon Dragon Ember Fortune
        Glass Honey Jungle Smoke Money Game""",
    "verb": """Chasing Finding Breaking Saving Leaving Burning Watching Crossing Losing Building Calling
        Stealing Raising Hunting Keeping Facing Selling Taming Waking Following Remembering Counting""",
    "given": """Ada Alan Amara Anna Arjun Bella Boris Carla Chen Clara Daniel Dario Diana Elena Eli Emma
        Ezra Farah Felix Fiona Grace Gustav Hana Henry Ines Isaac Ivy Jack Jade Jonas Julia Kai Karen
        Lena Leo Lucy Marco Maya Mina Nadia Noah Nora Olga Omar Oscar Paula Peter Priya Quinn Rafael
        Rosa Ruth Sam Sofia Tariq Tess Theo Uma Victor Vera Will Yara Yusuf Zoe José Zoë Renée Mary-Jo""",
    "family": """Abbott Alvarez Baker Bell Brooks Carter Castillo Cole Dalton Diaz Ellis Fischer Ford Garner
        Gray Hale Hayes Ito Jensen Kaur Keller Kim Lane Larsen Marsh Mendez Moreau Nash Novak O'Dell Okafor
        Park Patel Quill Reed Rossi Sato Shaw Silva Stone Tran Turner Vance Vogel Ward Webb Young Zhou""",
    "initial": "A. B. C. D. E. J. K. L. M. R. S. T.",
    "sequel": "2 2 3 4 II III IV Returns Reloaded",
    "number": "7 9 12 13 21 28 40 48 99 101 300 1408 1899 1969 2049 3000",
    "food": """Chicken Lentil Tomato Salmon Mushroom Pumpkin Lemon Almond Beef Spinach Apple Ginger Potato
        Coconut Garlic Honey Chickpea Shrimp Walnut Carrot Pork Tofu Cherry Basil""",
    "dish": "Soup Pie Salad Curry Stew Tart Pasta Cake Risotto Tacos Bake Noodles Bread Skewers",
    "device": "Kettle Monitor Drill Backpack Router Blender Lamp Headphones Camera Tent Keyboard Heater",
    "place": "Falls Creek County Station Castle Bay University Airport Abbey Park Township Lake",
    "topic": """council market school budget court startup study climate housing privacy energy police
        hospital bank union museum software database browser vaccine railway farm election factory airline
        library team coach film song game series music love time money city night home water tax data""",
    "act": """backs delays rejects plans wins loses cuts opens questions changes explains reviews buys
        blocks tests fixes faces joins ends needs picks""",
    "link": "in for after over with without by on before despite as at from",
}

WORK = {
    "{adjective} {noun}": 14,
    "The {adjective} {noun}": 12,
    "The {noun} of {coined}": 8,
    "{noun} of the {adjective} {noun}": 6,
    "{verb} {coined}": 5,
    "{verb} the {noun}": 5,
    "{coined}": 9,
    "{coined} {noun}": 8,
    "A {noun} in the {noun}": 4,
    "{given}'s {adjective} {noun}": 4,
    "{noun} & {noun}": 3,
    "{number} {adjective} {noun}s": 3,
    "{coined}: The {adjective} {noun}": 5,
    "{adjective} {noun} - {verb} {coined}": 1,
    "{noun} by {noun}": 1,
    "Who Is {verb} {given}?": 1,
    "({adjective}) {noun} {noun}": 1,
}

FORMS = {
    "person": {
        "{given} {family}": 30,
        "{given} {coined}": 45,
        "{coined} {family}": 12,
        "{given} {initial} {family}": 6,
        "{given} {family}-{coined}": 3,
        "{given} {coined} Jr.": 2,
        "{coined}": 2,
    },
    "work": WORK,
    "sequel": {"{name} {sequel}": 3, "{name}: {adjective} {noun}": 1},
    "thing": {
        "{coined} {place}": 5,
        "{coined}": 3,
        "{given} {coined}": 4,
        "Battle of {coined}": 1,
        "{coined} {topic}": 2,
        "History of {coined}": 1,
        "{adjective} {noun} {place}": 2,
    },
    "recipe": {"{food} and {food} {dish}": 3, "{given}'s {food} {dish}": 2, "{coined} {food} {dish}": 3},
    "product": {"{coined} {device} {number}": 3, "{coined} {adjective} {device}": 2},
    "brand": {"{coined}": 1},
    "opening": {
        "{coined} {topic} {act}": 4,
        "{given} {family} {act}": 2,
        "Why the {topic} {act}": 2,
        "How {coined} {act}": 2,
        "New {topic} {act}": 1,
        "{everyday} and the {topic}:": 1,
        "{number} ways a {topic} {act}": 1,
    },
    "middle": {"{topic} {topic}": 3, "the {topic}": 2, "{coined} {topic}": 2, "its {topic} plan": 1},
    "ending": {"{link} {coined}": 3, "{link} the {topic}": 2, "{link} {number} days": 1, "{link} {noun}": 1},
}

KINDS = {
    "star": Kind(
        "person",
        parts("name; person; celebrity; people; star"),
        parts("Celebrities; People; Stars"),
        parts("{name}; {name} Biography; {name} - Actor Profile; About {name}; {name}: News, Photos & Bio"),
        parts("Photos; Awards; Credits"),
    ),
    "film": Kind(
        "work",
        parts("film; movie; title; movies"),
        parts("Movies; Films; Cinema"),
        parts("{name}; {name} ({year}); Watch {name} Online; {name} Movie Review; {name} ({year}) Showtimes"),
        parts("Cast; Reviews; Trailer"),
    ),
    "tv": Kind(
        "work",
        parts("tv; show; series; shows"),
        parts("TV; TV Shows; Series"),
        parts("{name}; {name} (TV Series {year}); Watch {name} Online; {name} Episode Guide; Stream {name}"),
        parts("Cast; Episodes; Season 2"),
    ),
    "song": Kind(
        "work",
        parts("song; track; lyrics; listen"),
        parts("Music; Songs; Tracks"),
        parts(
            """{singer} - {name}; {name} by {singer}; {singer} - {name} Lyrics; {name} - {singer};
            {name} Chords; {name} Lyrics by {singer}; {singer}: {name}; {name} ({singer})"""
        ),
        parts("Video; Translation; Comments"),
    ),
    "game": Kind(
        "work",
        parts("game; app; games; pc"),
        parts("Games; PC Games; Gaming"),
        parts("{name}; {name} for PC; Buy {name}; {name} Walkthrough and Guide; Download {name} ({year})"),
        parts("Cheats; Reviews; Screenshots"),
    ),
    "book": Kind(
        "work", parts("book; isbn"), parts("Books"), parts("{name}; {name} (Paperback)"), ("Reviews",)
    ),
    "recipe": Kind("recipe", parts("recipe; cook"), ("Recipes",), parts("{name}; {name} Recipe"), ("Print",)),
    "product": Kind("product", parts("p; item"), ("Shop",), parts("{name}; Buy {name}"), ("Reviews",)),
}

SYLLABLES = """al an ar bel bra cal cor da del dor el en fa fen gar gil hal is jo ka kel la lin lo ma
    mer mi mon na nor o pa quin ra ren ri ros sa sel son ta ter tho ton u val ven vi wen wick ya zan ley
    by ber"""

EVERYDAY = """Up It Us Her Home Go Now One Time Love Life Stay Run Big Out Help Lost Friends Cars Heat
    Hello Yes Today News More You Why Money Control Inside Rain Gravity Crash Drive Glory Work Alive Again
    Brothers Contact Girls Journey Light Magic Next Once Power Rush Safe Signs Speed Sorry Taken Water"""

ENGLISH = Language(
    words={slot: tuple(text.split()) for slot, text in WORDS.items()},
    syllables=tuple(SYLLABLES.split()),
    forms=FORMS,
    kinds=KINDS,
    everyday=tuple(EVERYDAY.split()),
    brands=parts("{}; {}; {}Hub; {}DB; The {} Guide; {} Online; {}.example; {} Central"),
    wiki="{name} - {brand}, the open encyclopedia",
    separators=(" - ", " - ", " | ", " | ", " – ", " :: ", " · ", " — "),
    slogans=parts("Ratings and More; Free and Legal; Official Site; Everything in One Place"),
    errors=parts("Page not found; Just a moment...; Sign in; Error 404; Access denied"),
    indexes=parts("All {}; Top {}; New {}; Browse {}; Popular {}"),
    mentions=parts(
        """Why everyone is talking about {}; {} tops the weekend list; What {} gets wrong about; Review: {};
        {} and the future of; Ten years on, {} still beats; Our verdict on {}"""
    ),
    space=" ",
)
