import json
from statistics import fmean

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

from streamnem.cli.main import main
from streamnem.text.mentions.adaptive import combine, information_gain
from streamnem.text.mentions.judge import examples
from streamnem.text.mentions.records import Answered, read_entities, read_questions
from streamnem.text.mentions.training import train

FERN = {"organisation": "Fern", "full_name": "Fern Airways", "homepage": "https://www.fernairways.example/"}
OTTER = {"organisation": "Otter", "full_name": "Otter Bank", "homepage": "https://otterbank.example/"}
OTTER_TEXTS = [
    *((f"Otter Bank raised its rates in week {week}", True) for week in range(6)),
    *((f"we saw an otter by the river in week {week}", False) for week in range(6)),
]


@pytest.fixture
def run(tmp_path):
    def command(name, texts, entities, *options):
        for file, rows in (("texts.jsonl", texts), ("entities.jsonl", entities)):
            (tmp_path / file).write_text(rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows)))
        arguments = ["mentions", name, tmp_path / "texts.jsonl", "--entities", tmp_path / "entities.jsonl"]
        return CliRunner().invoke(main, list(map(str, [*arguments, *options])), catch_exceptions=False)

    return command


def answers(result):
    assert result.exit_code == 0, result.output
    return list(map(json.loads, result.stdout.splitlines()))


def about(name, *texts):
    return [{"organisation": name, "text": text} for text in texts]


def test_two_inputs_cannot_share_standard_input():
    result = CliRunner().invoke(main, ["mentions", "judge", "-", "--entities", "-"], input=json.dumps(FERN))
    assert result.exit_code == 2
    assert "Only one input" in result.stderr


def test_the_shipped_weights_need_no_training(run):
    texts = about("fern", "Fern Airways cancelled my flight", "this fern needs water and some shade")
    found = answers(run("judge", [texts[0] | {"id": "first"}, texts[1]], [FERN]))
    assert [(row["id"], row["related"]) for row in found] == [("first", True), (2, False)]
    assert found[0]["probability"] > 0.5 > found[1]["probability"]


def test_the_related_field_is_never_read(run):
    texts = about("Fern", *(f"Fern Airways flight {n}" for n in range(40)))
    plain = answers(run("judge", texts, [FERN]))
    assert answers(run("judge", [text | {"related": "unknown"} for text in texts], [FERN])) == plain


@pytest.mark.parametrize("entity", [FERN, {"name": "Fern", "class": "airline"}])
@pytest.mark.parametrize("source", ["own", "encyclopedia", "related", "linking", "other_meanings"])
def test_profile_text_counts_for_the_entity_and_other_meanings_against(run, entity, source):
    texts = about("Fern", "Skylounge opened by Fern today")
    (plain,) = answers(run("judge", texts, [entity]))
    (told,) = answers(run("judge", texts, [entity | {"profile": {source: ["The Skylounge"]}}]))
    change = told["probability"] - plain["probability"]
    assert change < 0 if source == "other_meanings" else change > 0


def test_a_text_without_the_name_is_unrelated(run):
    film = {"name": "Spirited Away", "class": "film"}
    texts = [film | {"text": text} for text in ("I liked Spirited Away.", "I liked the soup.")]
    assert [row["related"] for row in answers(run("judge", texts, [film]))] == [True, False]


def test_a_chinese_organisation_is_judged_by_its_profile(run):
    entity = {"name": "熊猫", "homepage": "https://panda.example", "profile": {"own": "电视 手机 新品"}}
    texts = about("熊猫", "熊猫发布了新款电视", "动物园的熊猫在吃竹子")
    assert [row["related"] for row in answers(run("judge", texts, [entity]))] == [True, False]


def test_namesakes_are_evidence_against_each_other(run):
    entities = [{"name": "Dune", "class": label} for label in ("film", "book")]
    texts = [entity | {"text": "I read the novel Dune twice."} for entity in entities]
    assert [row["related"] for row in answers(run("judge", texts, entities))] == [False, True]


def test_the_adaptive_stage_learns_a_word_that_no_profile_has(run):
    texts = [f"Fern Airways serves Quillon, gate {n}" for n in range(20)]
    texts += [f"my fern likes Marlow compost, pot {n}" for n in range(20)]
    texts = about("Fern", *texts, "Fern and Quillon", "Fern and Marlow")
    *_, liked, disliked = (row["probability"] for row in answers(run("judge", texts, [FERN])))
    *_, first, second = (row["probability"] for row in answers(run("judge", texts, [FERN], "--no-adaptive")))
    assert liked / disliked > 1.1 * first / second


def test_information_gain_is_the_labels_entropy_for_a_perfect_term_and_zero_for_an_idle_one():
    terms = sparse.csr_array([[1, 1], [1, 0], [0, 1], [0, 0]])
    assert information_gain(terms, np.array([1.0, 1, 0, 0])) == pytest.approx([np.log(2), 0])


@pytest.mark.parametrize("learner", ["maxent", "bayes", "svm"])
@pytest.mark.parametrize("flipped", [False, True])
def test_a_model_trained_on_one_name_judges_another(run, tmp_path, learner, flipped):
    labelled = [{"name": "Otter", "text": text, "related": label != flipped} for text, label in OTTER_TEXTS]
    model = tmp_path / "model.json"
    assert run("train", labelled, [OTTER], "--model", model, "--learner", learner).exit_code == 0
    texts = about("Fern", "Fern Airways raised its fares", "we saw a fern by the path")
    found = answers(run("judge", texts, [FERN], "--model", model))
    assert [row["related"] for row in found] == [not flipped, flipped]


@pytest.mark.parametrize(
    ("texts", "entities", "message"),
    [
        (about("Otter", "hello"), [FERN], "'Otter', which the entities file lacks"),
        ([{"organisation": "Fern"}], [FERN], "texts.jsonl, line 1: Object missing required field `text`"),
        ([{"text": "hello"}], [FERN], "line 1: it has no `name` or `organisation`"),
        ("id,text\n1,hello", [FERN], "Write one JSON object a line"),
        ([], [FERN, FERN | {"full_name": "Fern Bakery"}], "line 2: 'Fern' is described twice"),
        ([], [FERN | {"profile": {"wikipedia": "x"}}], "unknown field `wikipedia`"),
        (about("Dune", "x"), [{"name": "Dune", "class": c} for c in "ab"], "Give the text a `class`"),
    ],
)
def test_bad_input_is_named_and_leaves_the_output_alone(run, tmp_path, texts, entities, message):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    result = run("judge", texts, entities, "--output", output)
    assert (result.exit_code, output.read_text()) == (1, "earlier")
    assert message in result.stderr


def test_training_needs_both_labels(run, tmp_path):
    result = run("train", [{"name": "Fern", "text": "x", "related": True}], [FERN], "--model", tmp_path / "m")
    assert result.exit_code == 1
    assert "Training needs both" in result.stderr


def test_unseen_organisations_are_judged_well_and_adapting_helps(shared):
    folder = shared / "mentions"
    labelled = read_questions(str(folder / "tweets.jsonl.gz"), Answered)
    names = examples(labelled, read_entities(str(folder / "organisations.jsonl")))
    general, adaptive = [], []
    for fold in range(13):
        model = train([name for number, name in enumerate(names) if number % 13 != fold])
        for name in names[fold::13]:
            general.append(fmean((model.log_odds(name.rows, name.meanings) >= 0) == name.labels))
            adaptive.append(fmean((combine(model, name.signals(model)) >= 0) == name.labels))
    assert fmean(adaptive) >= max(0.83, fmean(general) + 0.01)
