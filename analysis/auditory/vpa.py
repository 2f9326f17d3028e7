"""The three protocols that come with the product. Raise a version whenever its content changes."""

from analysis.auditory.protocols import Protocol, Setting

# fmt: off
_SETTINGS = {
    "lip_rounding": ("Labial", "Lip rounding or protrusion",
        "The lips are held forward or pursed. The longer tract darkens front vowels and [s]."),
    "lip_spreading": ("Labial", "Lip spreading",
        "The corners of the mouth are drawn back, as in a smile. Rounded vowels lose their "
        "rounding and [s ʃ] sound higher."),
    "labiodentalisation": ("Labial", "Labiodentalisation",
        "The lower lip is drawn towards the upper teeth. Listen to [p b m], [w] and [ɹ]."),
    "labial_extensive": ("Labial", "Extensive labial range",
        "The lips move further than the sounds need, so rounded and spread ones differ sharply."),
    "labial_minimised": ("Labial", "Minimised labial range",
        "The lips hardly move, so rounded and unrounded sounds come close together."),
    "close_jaw": ("Mandibular", "Close jaw",
        "The teeth stay nearly together. Open vowels are less open and the voice is muffled."),
    "open_jaw": ("Mandibular", "Open jaw",
        "The jaw hangs low. Close vowels are more open, and closures may be incomplete."),
    "protruded_jaw": ("Mandibular", "Protruded jaw",
        "The lower teeth are held ahead of the upper. Listen to [s ʃ] and [f v]."),
    "jaw_extensive": ("Mandibular", "Extensive jaw range",
        "The jaw travels far between close and open sounds. Listen to diphthongs."),
    "jaw_minimised": ("Mandibular", "Minimised jaw range",
        "The jaw barely moves, which shortens the glide of diphthongs."),
    "tip_advanced": ("Tongue tip and blade", "Advanced tongue tip",
        "[t d n l s z] are made further forward than the ridge, at or between the teeth."),
    "tip_retracted": ("Tongue tip and blade", "Retracted tongue tip",
        "[t d n l s z] are made behind the ridge, towards a postalveolar or retroflex quality."),
    "body_fronted_raised": ("Tongue body", "Fronted or raised tongue body",
        "The tongue rests towards the hard palate. Back vowels and velars move forward, and "
        "[l] is clear."),
    "body_backed_lowered": ("Tongue body", "Backed or lowered tongue body",
        "The tongue rests low and back. Front vowels retract, velars near the uvula, and [l] "
        "is dark."),
    "body_fronted": ("Tongue body", "Fronted tongue body",
        "The whole vowel space and the velars are shifted forward."),
    "body_backed": ("Tongue body", "Backed tongue body",
        "The whole vowel space and the velars are shifted back."),
    "body_raised": ("Tongue body", "Raised tongue body",
        "The tongue rests near the roof of the mouth, so open vowels are closer."),
    "body_lowered": ("Tongue body", "Lowered tongue body",
        "The tongue rests low in the mouth, so close vowels are more open."),
    "body_extensive": ("Tongue body", "Extensive tongue body range",
        "Vowels reach the edges of the vowel space, even without stress."),
    "body_minimised": ("Tongue body", "Minimised tongue body range",
        "Vowels gather near the centre of the vowel space, even under stress."),
    "pharynx_constriction": ("Pharynx", "Pharyngeal constriction",
        "The throat is narrowed by its walls or by the tongue root: a hard, squeezed resonance."),
    "pharynx_expansion": ("Pharynx", "Pharyngeal expansion",
        "The throat is widened, as at the start of a yawn: a full, hollow resonance."),
    "nasal_escape": ("Velopharyngeal", "Audible nasal escape",
        "Air is heard hissing through the nose on oral stops and fricatives. It is never part "
        "of an ordinary voice, so it takes only the extreme degrees."),
    "nasal": ("Velopharyngeal", "Nasal",
        "Nasal resonance is heard on vowels that have no nasal consonant beside them."),
    "denasal": ("Velopharyngeal", "Denasal",
        "Nasal consonants lack their resonance and lean towards [b d ɡ], as with a cold."),
    "raised_larynx": ("Larynx height", "Raised larynx",
        "The tract is shortened: a small, strained resonance, often with a higher pitch."),
    "lowered_larynx": ("Larynx height", "Lowered larynx",
        "The tract is lengthened: a large, sombre resonance, often with a lower pitch."),
    "tense_tract": ("Vocal tract tension", "Tense vocal tract",
        "Firm muscles above the larynx give crisp consonants and a bright, ringing sound."),
    "lax_tract": ("Vocal tract tension", "Lax vocal tract",
        "Slack muscles above the larynx give weak closures and a damped, dull sound."),
    "tense_larynx": ("Laryngeal tension", "Tense larynx",
        "The vocal folds are pressed together: an effortful voice with abrupt onsets."),
    "lax_larynx": ("Laryngeal tension", "Lax larynx",
        "The vocal folds meet loosely: a soft voice with gentle onsets."),
    "falsetto": ("Phonation", "Falsetto",
        "Only the edges of stretched vocal folds vibrate: a thin tone, usually high."),
    "creaky": ("Phonation", "Creaky",
        "Slow, uneven pulses can be heard one by one. Rate it by how far it spreads beyond the "
        "ends of phrases."),
    "whispery": ("Phonation", "Whispery",
        "Clear friction from a narrow gap in the glottis goes with the voicing."),
    "breathy": ("Phonation", "Breathy",
        "Much air passes loosely closed folds, with little friction: a soft, sighing voice."),
    "murmur": ("Phonation", "Murmur",
        "Quiet voicing with little effort and some leaking air, as when not to be overheard."),
    "harsh": ("Phonation", "Harsh",
        "Irregular vibration under strain gives a rough or rasping voice at ordinary pitch."),
    "tremor": ("Phonation", "Tremor",
        "Pitch or loudness wavers a few times a second. Listen to long vowels."),
    "sibilance": ("Sibilants", "Sibilance",
        "[s] and [z] are unusually loud, sharp or whistled. A telephone band hides it."),
}

_SIMPLIFIED = (
    ("labial", "Labial", "spread", "rounded", "The habitual shape of the lips."),
    ("mandibular", "Mandibular", "close", "open", "The habitual opening of the jaw."),
    ("apical", "Apical", "retracted", "advanced",
        "Where the tongue tip makes [t d n l s z], against the alveolar ridge as neutral."),
    ("dorsal", "Dorsal", "backed and lowered", "fronted and raised",
        "Where the body of the tongue rests, heard in vowels and velars."),
    ("velopharyngeal", "Velopharyngeal", "denasal", "nasal",
        "Less nasal resonance than the sounds need, or more."),
    ("pharyngeal", "Pharyngeal", "constricted", "expanded",
        "A narrowed, squeezed throat or a widened, hollow one."),
    ("larynx_height", "Larynx height", "lowered", "raised",
        "A lengthened tract with a large resonance, or a shortened one with a small resonance."),
    ("tract_tension", "Vocal tract tension", "lax", "tense",
        "Slack, damped articulation or firm, crisp articulation."),
    ("laryngeal_tension", "Laryngeal tension", "lax", "tense",
        "Loosely meeting vocal folds or pressed ones."),
    ("voice_type", "Voice type", "whispery or breathy", "creaky or harsh",
        "Voicing with escaping air, or voicing with irregular pulses."),
)
# fmt: on

_LARYNGEAL = [k for k, s in _SETTINGS.items() if s[0] in ("Laryngeal tension", "Phonation")]
_JOINED_BODY = {"body_fronted_raised", "body_backed_lowered"}
_SPLIT_BODY = {"body_fronted", "body_backed", "body_raised", "body_lowered"}

VPA_32 = Protocol(
    "vpa32",
    1,
    "VPA, 32 settings",
    "After San Segundo and others (2019).",
    tuple(enumerate(("neutral", "slight", "marked", "extreme"))),
    tuple(
        Setting(key, *words, degrees=(0, 1, 2, 3))
        for key, words in _SETTINGS.items()
        if key not in {"protruded_jaw", "nasal_escape", "sibilance", *_SPLIT_BODY}
    ),
)
VPA_27 = Protocol(
    "vpa27",
    1,
    "VPA, 27 supralaryngeal settings",
    "After Laver and Beck. Sibilance and the laryngeal settings are optional additions.",
    tuple(enumerate(("neutral", *["moderate"] * 3, *["extreme"] * 3))),
    tuple(
        Setting(
            key,
            *words,
            degrees=(0, 4, 5, 6) if key == "nasal_escape" else tuple(range(7)),
            optional=key in {"sibilance", *_LARYNGEAL},
        )
        for key, words in _SETTINGS.items()
        if key not in _JOINED_BODY
    ),
)
SIMPLIFIED = Protocol(
    "simplified",
    1,
    "Simplified VPA, 10 dimensions",
    "After San Segundo and Mompeán (2017).",
    ((-1, "first pole"), (0, "neutral"), (1, "second pole")),
    tuple(
        Setting(key, "Dimensions", title, definition, (-1, 0, 1), (low, high))
        for key, title, low, high, definition in _SIMPLIFIED
    ),
)
BUILT_IN = {protocol.key: protocol for protocol in (VPA_32, VPA_27, SIMPLIFIED)}
DEFAULT = VPA_32.key
SPEECH_NEEDED_S = 40
