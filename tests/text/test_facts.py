import gzip
import json
import runpy

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from streamnem.cli.main import main
from streamnem.text import analysis
from streamnem.text.analysis import analyse
from streamnem.text.facts.extraction import Extraction
from streamnem.text.facts.known_names import KnownNames
from streamnem.text.facts.settings import Settings

pytestmark = pytest.mark.usefixtures("english_model")

RSV = "RSV in older children and adults causes a cold"


def facts_of(*sentences, corpus=(), names=(), **options):
    extraction = Extraction(Settings(**options))
    extraction.read(analyse(sentences, split=True, find_names=KnownNames(names)))
    extraction.learn_from(analyse(corpus, split=True))
    return [finding.fact for findings in extraction.findings(extraction.induce()) for finding in findings]


def triples(*sentences, **options):
    return {(fact.subject, fact.relation, fact.object) for fact in facts_of(*sentences, **options)}


def extract(*arguments, text=None):
    return CliRunner().invoke(main, ["facts", "extract", *map(str, arguments)], input=text)


def sentences_in(result):
    assert result.exit_code == 0, result.output
    return list(dict.fromkeys(json.loads(line)["sentence"] for line in result.stdout.splitlines()))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (RSV, {("RSV", "causes", "cold")}),
        ("Paris is the capital of France.", {("Paris", "is the capital of", "France")}),
        (
            "Curie discovered radium and polonium.",
            {("Curie", "discovered", "radium"), ("Curie", "discovered", "polonium")},
        ),
        (
            "Einstein, who was born in Ulm, played the violin.",
            {("Einstein", "was born in", "Ulm"), ("Einstein", "played", "the violin")},
        ),
        (
            "Ada Lovelace, a mathematician, wrote a few notes.",
            {("Ada Lovelace", "is", "mathematician"), ("Ada Lovelace", "wrote", "a few notes")},
        ),
        (
            "Smoking does not cause malaria but causes cancer.",
            {("Smoking", "does not cause", "malaria"), ("Smoking", "causes", "cancer")},
        ),
        ("Google agreed not to sell its shares.", {("Google", "agreed not to sell", "its shares")}),
        ("The firm moved to Cupertino, California.", {("The firm", "moved to", "Cupertino, California")}),
        ("The border lies between Spain and France.", {("The border", "lies between", "Spain and France")}),
        (
            "The minister denied that he took the money.",
            {("The minister", "denied", "that he took the money")},
        ),
        ("If Acme buys the mill, Bolt will sue Acme.", {("Bolt", "will sue", "Acme If Acme buys the mill")}),
        ("Miyazaki co-founded Studio Ghibli.", {("Miyazaki", "co-founded", "Studio Ghibli")}),
        ("Voters re-elected the mayor.", {("Voters", "re-elected", "the mayor")}),
        ("Did Ada write the program?", set()),
    ],
)
def test_a_sentence_gives_what_it_asserts_and_no_more(sentence, expected):
    assert triples(sentence) == expected


def test_a_pronoun_or_a_denied_noun_is_no_concept():
    facts = facts_of("She won the Nobel Prize.", "No vaccine prevents malaria.")
    assert [(f.subject_concept, f.object_concept) for f in facts] == [
        (None, "Nobel Prize"),
        (None, "malaria"),
    ]


def test_a_known_name_is_one_concept_even_if_it_reads_as_a_clause():
    sentence = "Critics praised Catch Me If You Can."
    assert [f.object_concept for f in facts_of(sentence, names=["Catch Me If You Can"])] == [
        "Catch Me If You Can"
    ]
    assert "Catch Me If You Can" not in [f.object_concept for f in facts_of(sentence)]


def test_known_names_match_only_as_whole_capitalised_names():
    text = "It rained, so Paris Hilton gave up Upton and saw Up and It in Paris."
    assert [text[a:b] for a, b in KnownNames(["It", "Up", "up", "Paris"])(text)] == ["Up", "It", "Paris"]


def test_known_names_match_with_typeset_apostrophes_and_spaces():
    assert KnownNames(["Schindler's List"])("We saw Schindler’s\u00a0List.") == [(7, 23)]


PLAIN = ["Bees make honey.", "Cows eat grass.", "Birds build nests.", "Farmers grow wheat."]
FRAMED = [f"In summer, {sentence.lower()}" for sentence in PLAIN]
UNSEEN = "In summer, students visit museums."


@pytest.mark.parametrize("kind", ["lexical", "pos", "mixed"])
def test_induction_learns_a_pattern_from_the_tuples_of_the_empty_one(kind):
    assert triples(UNSEEN, kinds=(kind,)) == set()
    assert triples(UNSEEN, corpus=PLAIN + FRAMED, kinds=(kind,)) == {("students", "visit", "museums")}


@pytest.mark.parametrize("limit", [{"rounds": 1}, {"alpha": 5}, {"beta": 2}])
def test_rounds_alpha_and_beta_each_hold_a_pattern_back(limit):
    assert triples(UNSEEN, corpus=PLAIN + FRAMED, kinds=("lexical",), **limit) == set()


def test_a_repeated_sentence_does_not_make_a_pattern_frequent():
    assert triples(UNSEEN, corpus=[PLAIN[0], FRAMED[0]] * 9, kinds=("lexical",)) == set()


def test_a_tuple_that_more_patterns_find_is_surer():
    [alone], [confirmed] = (
        facts_of(PLAIN[0], corpus=corpus, kinds=("pos",)) for corpus in ([], PLAIN + FRAMED)
    )
    assert confirmed.confidence > alone.confidence


WORDS = "Ada Lovelace wrote programs , and which the ( ) \" of not is being a to who -- . ? `` 's 1843 é \t"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25).map(" ".join) | st.text(max_size=30))
def test_any_text_gives_only_well_formed_facts_in_its_own_words(text):
    assert len(list(analyse([text], split=False))) == bool(text.split())
    for fact in facts_of(text):
        assert fact.sentence in text
        assert fact.subject and fact.relation and fact.object and 0 < fact.confidence <= 1
        assert set(fact.subject + fact.object) <= set(text + " ")


def test_the_sentence_is_written_as_given():
    line = "Ada  wrote `` Notes '' in 1843 . "
    assert sentences_in(extract("-", text=line + "\n")) == [line]


def test_wrapped_prose_is_joined_and_split_into_sentences():
    text = "Dr. Curie discovered radium in\nParis. She won two prizes and\nraised two daughters.\n"
    text += "\nBees make honey.\n"
    assert sentences_in(extract("-", text=text)) == [
        "Dr. Curie discovered radium in Paris.",
        "She won two prizes and raised two daughters.",
        "Bees make honey.",
    ]


def test_lines_without_capitals_or_stops_stay_apart():
    assert sentences_in(extract("-", text="she wrote a book\nhe sold the car\n")) == [
        "she wrote a book",
        "he sold the car",
    ]


def test_a_whole_document_on_one_line_loses_no_sentence():
    wanted = [f"The team won {number} games." for number in range(2, 200)]
    assert sentences_in(extract("-", text=" ".join(wanted))) == wanted


@pytest.mark.parametrize(
    "save", [lambda t: t.encode("utf-16"), lambda t: gzip.compress(t.encode("utf-8-sig"))]
)
def test_encodings_and_compression_make_no_difference(tmp_path, save):
    (tmp_path / "text").write_bytes(save("Zoë opened the café.\r\n"))
    assert sentences_in(extract(tmp_path / "text")) == ["Zoë opened the café."]


NAMES_MOSTLY = [
    "Akira Kurosawa directed Yojimbo.",
    "Kimi Räikkönen won Monaco.",
    "Ursula von der Leyen met Recep Tayyip Erdoğan.",
    "Gabriel García Márquez adores Cartagena.",
    "Plasmodium falciparum causes malaria.",
    "张艺谋 directed Hero.",
]


@pytest.mark.parametrize("sentence", NAMES_MOSTLY)
def test_an_english_sentence_of_foreign_names_is_english(sentence):
    result = extract("-", text=sentence)
    assert result.stderr.endswith("Sentences: 1.\n")
    assert "English" not in result.stderr


def test_json_lines_are_read_as_documents():
    documents = ["Curie discovered radium\nin Paris. She won two prizes.", "Bees make honey"]
    text = "\n" + "".join(json.dumps({"id": 1, "text": each}) + "\n\n" for each in documents)
    assert sentences_in(extract("-", text=text)) == [
        "Curie discovered radium in Paris.",
        "She won two prizes.",
        "Bees make honey",
    ]


@pytest.mark.parametrize("text", ['{"body": "Bees make honey."}', '[\n{"text": "Bees make honey."}\n]'])
def test_other_json_is_refused_and_not_read_as_prose(text):
    result = extract("-", text=text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "standard input, line 1" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "北京是中国的首都。",
        "Berlin ist die Hauptstadt von Deutschland.",
        "Paris est la capitale de la France.",
        "Madrid es la capital de España.",
        "Пушкин написал Онегина.",
    ],
)
def test_another_language_is_refused_and_the_old_output_is_kept(tmp_path, text):
    output = tmp_path / "facts.jsonl"
    output.write_text("earlier")
    result = extract("-", "--output", output, text=text)
    assert result.exit_code == 1
    assert "not in English" in result.stderr
    assert output.read_text() == "earlier"


def test_stray_foreign_and_endless_lines_are_skipped_and_reported():
    result = extract("-", text=f"{RSV}.\n北京是中国的首都。\nBees make honey.\n{'The word ' * 400}\n")
    assert len(sentences_in(result)) == 2
    assert "1 not in English, first at standard input, line 2" in result.stderr
    assert "longer than 2,000 characters, first at standard input, line 4" in result.stderr


def test_empty_text_gives_no_facts():
    assert sentences_in(extract("-", text="\n")) == []


def test_a_missing_model_is_met_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setattr(analysis, "MODEL", "en_absent")
    monkeypatch.setattr(analysis, "load_model", analysis.load_model.__wrapped__)
    result = extract("-", text=RSV)
    assert result.exit_code == 1
    assert "python -m spacy download en_absent" in result.stderr


def test_carb_scores_reach_their_targets(shared, tmp_path):
    assert extract(shared / "facts/dev-sentences.txt", "--output", tmp_path / "out").exit_code == 0
    scores = runpy.run_path(str(shared / "facts/score.py"))["score"](
        tmp_path / "out", shared / "facts/dev-gold.tsv"
    )
    assert scores["f1"] >= 0.50
    assert scores["auc"] >= 0.28
