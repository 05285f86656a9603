"""What the three columns of a table of ratings are usually called."""

HEADERS = {
    "participant": ("participant", "participant id", "subject", "subject id", "subj", "listener"),
    "item": ("item", "item id", "stimulus", "stim", "word", "nonword", "syllable"),
    "rating": ("rating", "response", "judgement", "judgment", "score", "slider"),
}
