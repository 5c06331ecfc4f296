PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint kafka clean

demo: .venv/base
	$(BIN)/streamnem mine examples/en/feed.jsonl --seeds examples/en/seeds.csv --state .cache/demo-en
	$(BIN)/streamnem mine examples/zh/feed.jsonl --seeds examples/zh/seeds.csv --state .cache/demo-zh
	@echo
	@echo "See it in a browser: $(BIN)/streamnem serve --state .cache/demo-en"

test: .venv/all
	PATH="$(CURDIR)/$(BIN):$$PATH" pytest $(ARGS)

lint: .venv/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" .ci/typecheck

kafka: .venv/base
	$(BIN)/python -m benchmarks.broker

clean:
	rm -rf .venv .cache build dist *.egg-info

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/all: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[text,parquet,scrapy,test,lint]'
	touch .venv/base $@
