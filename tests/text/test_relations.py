import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from streamnem.cli.main import main
from streamnem.errors import StreamnemError
from streamnem.text.analysis import analyse
from streamnem.text.relations import classifiers, encoder, wordnet
from streamnem.text.relations.examples import read_examples
from streamnem.text.relations.pairs import Pair, nominal
from streamnem.text.relations.specialisation import Specialisation
from streamnem.text.relations.vectors import Vectors

pytestmark = pytest.mark.usefixtures("relation_models")

CAUSES = [
    ("virus", "fever"),
    ("storm", "damage"),
    ("fire", "panic"),
    ("drought", "famine"),
    ("crash", "delay"),
]
HOLDS = [("bottle", "water"), ("box", "toys"), ("jar", "honey"), ("bag", "rice"), ("tank", "fuel")]
SEES = [("girl", "bird"), ("pilot", "island"), ("farmer", "fox"), ("guard", "thief"), ("boy", "ship")]


def rows(pairs, verb, **fields):
    return [{"sentence": f"The <e1>{a}</e1> {verb} the <e2>{b}</e2>.", **fields} for a, b in pairs]


NAMED = [
    *rows(CAUSES, "caused", relation="Causes(e1,e2)"),
    *rows([pair[::-1] for pair in CAUSES], "was caused by", relation="Causes(e2,e1)"),
    *rows(HOLDS, "contained", relation="holds"),
    *rows(SEES, "saw", relation="Other"),
]
ASKED = [
    *rows(CAUSES, "caused", relation="Causes(e1,e2)", label=True),
    *rows(CAUSES, "caused", relation="Causes(e2,e1)", label=False),
    *rows(HOLDS, "contained", relation="Holds(e1,e2)", label=True),
    *rows(SEES, "saw", relation="Holds(e1,e2)", label=False),
]
NEW = [
    *rows([("flood", "shortage")], "caused"),
    *rows([("shortage", "flood")], "was caused by"),
    *rows([("barrel", "wine")], "contained"),
    *rows([("sailor", "whale")], "saw"),
]


def run(*arguments, text=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=text)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def train(folder, records, *options):
    result = run("relations", "train", "-", "--model", folder / "model", *options, text=lines(records))
    assert result.exit_code == 0, result.output
    return folder / "model"


def predict(model, records):
    result = run("relations", "predict", "-", "--model", model, text=lines(records))
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(scope="module")
def chooser(tmp_path_factory):
    return train(tmp_path_factory.mktemp("chooser"), NAMED, "--encoder")


@pytest.fixture(scope="module")
def verifier(tmp_path_factory):
    return train(tmp_path_factory.mktemp("verifier"), ASKED, "--encoder")


def test_a_users_own_relations_are_learnt_with_their_direction(chooser):
    assert [p["relation"] for p in predict(chooser, NEW)] == [
        "Causes(e1,e2)",
        "Causes(e2,e1)",
        "holds",
        "Other",
    ]


def test_questions_are_answered_true_or_false(verifier):
    questions = [NEW[0] | {"relation": relation, "id": 7} for relation in ("Causes(e1,e2)", "Causes(e2, e1)")]
    assert [(p["id"], p["label"]) for p in predict(verifier, questions)] == [(7, True), (7, False)]


def test_a_verifying_model_chooses_where_nothing_is_asked(verifier):
    assert [p["relation"] for p in predict(verifier, NEW[2:])] == ["Holds(e1,e2)", "Other"]


def test_answers_in_the_input_change_nothing(chooser, verifier):
    assert predict(chooser, NAMED) == predict(chooser, [row | {"relation": "Other"} for row in NAMED])
    assert predict(verifier, ASKED) == predict(verifier, [row | {"label": not row["label"]} for row in ASKED])
    assert predict(verifier, ASKED) == predict(verifier, [row | {"label": "hidden"} for row in ASKED])


def test_yes_and_no_are_labels(tmp_path):
    (tmp_path / "examples").write_text(lines(ASKED[0] | {"label": label} for label in ("Yes", "no", 1.0)))
    assert [example.label for example in read_examples(tmp_path / "examples")] == [True, False, True]


def test_facts_get_their_kind_unless_they_are_negated(chooser):
    text = (
        "The flood caused the shortage.\nThe flood did not cause the shortage.\nThe barrel contained wine.\n"
    )
    result = run("facts", "extract", "-", "--relations", chooser, text=text)
    assert [json.loads(line)["kind"] for line in result.stdout.splitlines()] == [
        "Causes(e1,e2)",
        "Other",
        "holds",
    ]


def test_without_the_encoder_training_says_so_and_a_model_that_needs_it_is_refused(
    tmp_path, chooser, monkeypatch
):
    monkeypatch.setattr(encoder, "REVISION", "0" * 40)
    monkeypatch.setattr(encoder, "_load", encoder._load.__wrapped__)
    trained = run("relations", "train", "-", "--model", tmp_path / "model", text=lines(NAMED))
    assert "streamnem relations download" in trained.stderr
    assert "Encoder: not used" in trained.stderr
    assert predict(tmp_path / "model", NEW)[2]["relation"] == "holds"
    refused = run("relations", "predict", "-", "--model", chooser, text=lines(NEW))
    assert refused.exit_code == 1
    assert "streamnem relations download" in refused.stderr


def test_the_encoder_tells_senses_apart_by_their_context():
    texts = [
        "The bank approved the loan.",
        "The bank raised its interest rates.",
        "The bank of the river was muddy.",
    ]
    pairs = [
        Pair(s, nominal(s, (4, 8)), nominal(s, (len(s.text) - 5, len(s.text) - 1)))
        for s in analyse(texts, split=False)
    ]
    lender, other_lender, shore = encoder.encode(pairs)[:, 0]
    assert np.linalg.norm(lender - other_lender) < 0.8 * np.linalg.norm(lender - shore)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no examples"),
        (lines(NAMED) + "{broken\n", "line 21"),
        ("sentence,relation\n", "expected a numbered sentence"),
        (lines([{"sentence": "The <e1>cat</e1> sat on the mat."}]), "line 1: mark two separate nominals"),
        (lines(NEW), 'line 1: a training example needs a "relation"'),
        (lines(NAMED[:3]), "cannot be learnt without examples of another"),
        (lines(ASKED[:3]), "both true and false"),
        (lines(ASKED + NAMED), "line 21: other examples have"),
        (lines(rows(CAUSES, "caused", relation="Causes", label="maybe")), "neither true nor false"),
        (lines([{"sentence": "<e1>北京</e1>是<e2>中国</e2>的首都。"}]), "not in English"),
        (lines(rows([("a" * 2000, "b")], "saw")), "longer than 2,000"),
    ],
    ids=range(11),
)
def test_bad_examples_are_explained_and_the_old_model_is_kept(tmp_path, text, message):
    (tmp_path / "model").write_text("earlier")
    result = run("relations", "train", "-", "--model", tmp_path / "model", text=text)
    assert result.exit_code == 1
    assert message in result.stderr
    assert (tmp_path / "model").read_text() == "earlier"


def test_a_question_about_an_unknown_relation_is_refused(verifier):
    result = run(
        "relations", "predict", "-", "--model", verifier, text=lines([NEW[0] | {"relation": "Owns"}])
    )
    assert result.exit_code == 1
    assert "Causes, Holds" in result.stderr


def test_a_model_whose_parts_do_not_fit_is_refused(chooser, tmp_path):
    stored = json.loads(chooser.read_text())
    stored["model"]["space"]["columns"] = {}
    (tmp_path / "model").write_text(json.dumps(stored))
    result = run("relations", "predict", "-", "--model", tmp_path / "model", text=lines(NEW))
    assert "is damaged" in result.stderr


def test_missing_wordnet_is_met_with_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    with pytest.raises(StreamnemError, match="wordnet-base"):
        wordnet.lexicon.__wrapped__("noun")


def test_a_sense_key_selects_its_sense():
    nouns = wordnet.lexicon("noun")
    kinds = {synset.name.partition("%")[0] for synset in nouns.ancestors(nouns.sense("crane%1:05:00::"))}
    assert "bird" in kinds
    assert "device" not in kinds


def test_specialisation_goes_down_until_the_classes_separate_the_answers():
    tool, animal, person = (["entity", "object", name] for name in ("tool", "animal", "person"))
    learnt = Specialisation(
        [(tool, person)] * 3 + [(animal, person)] * 3, np.array([[1.0]] * 3 + [[-1.0]] * 3)
    )
    assert learnt.scores(([*tool, "saw"], person)) > 0 > learnt.scores(([*animal, "dog"], person))


@given(st.integers(0, 1000), st.integers(3, 12))
def test_held_out_scores_equal_those_of_a_classifier_that_never_saw_the_example(seed, count):
    random = np.random.default_rng(seed)
    vectors = Vectors(csr_array(random.random((count, 4), np.float32)), random.random((count, 3), np.float32))
    answers = random.choice([-1, 1], (count, 2)).astype(np.float32)
    first, others = np.arange(1), np.arange(1, count)
    weights, _ = classifiers.fit_binary(vectors[others], answers[others])
    refitted = (vectors[first].likeness(vectors[others]) + classifiers.INTERCEPT) @ weights
    assert classifiers.fit_binary(vectors, answers)[1][0] == pytest.approx(refitted[0], abs=1e-3)


def test_a_committee_shares_a_large_training_set(tmp_path, monkeypatch):
    monkeypatch.setattr(classifiers, "COMMITTEE_SIZE", 10)
    assert [p["relation"] for p in predict(train(tmp_path, NAMED), NEW[2:])] == ["holds", "Other"]


def test_text_formats_may_lack_answers_and_have_comments(tmp_path):
    (tmp_path / "examples").write_text(
        '8001\t"A "big" <e1>jar</e1> of <e2>jam</e2>."\n'
        '141 "<e2>Rain</e2> makes <e1>mud</e1>."\n'
        'WordNet(e1) = "mud%1:27:00::", WordNet(e2) = "?", Cause-Effect(e2, e1) = "?", Query = "* makes *"\n'
        "Comment: it goes\non here\n"
    )
    jar, mud = read_examples(tmp_path / "examples")
    assert (jar.id, jar.text, jar.relation) == ("8001", 'A "big" jar of jam.', None)
    assert (mud.id, mud.relation, mud.label, mud.spans) == (
        "1-141",
        "Cause-Effect(e2,e1)",
        None,
        ((11, 14), (0, 4)),
    )


@pytest.mark.parametrize("year", [2007, 2010])
def test_the_original_formats_read_as_their_json_lines_do(shared, year):
    original, converted = (
        [
            replace(example, where="")
            for example in read_examples(shared / f"relations/semeval{year}-{name}")[:5]
        ]
        for name in ("excerpt.txt", "train.jsonl")
    )
    assert original == converted


@pytest.mark.parametrize("choice", ["--encoder", "--no-encoder"])
def test_semeval_2007_scores_reach_the_best_entrants(shared, tmp_path, choice):
    folder, model, output = shared / "relations", tmp_path / "model", tmp_path / "out"
    run("relations", "train", folder / "semeval2007-train.jsonl", "--model", model, choice)
    run("relations", "predict", folder / "semeval2007-test.jsonl", "--model", model, "--output", output)
    scores = runpy.run_path(str(folder / "score.py"))["score"](output, folder / "semeval2007-test.jsonl")[
        "mean"
    ]
    assert scores["f1"] >= 0.724
    assert scores["accuracy"] >= 0.763
