PYTHON ?= python3
BIN := .venv/bin
# What the cluster's nodes run, for `make dist`. By default, what this machine does.
NODE_PYTHON ?= $(shell $(BIN)/python -c 'import sys; print("%d.%d" % sys.version_info[:2])')
NODE_PLATFORM ?=
CORE_SPARK_TESTS := tests/cluster tests/sampling tests/text tests/corpus/sources tests/workflows/test_outputs.py tests/ml/test_estimator.py

.PHONY: help install java browser demo test lint bench dist test-integration test-spark35

help: ## List the targets
	@grep -E '^[a-z-]+:.*## ' Makefile | sed -E 's/:.*## /\t/' | expand -t 20

install: .venv/installed ## Set up .venv

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lda-spark needs Python 3.11 or newer: make PYTHON=python3.11")'
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -e '.[spark,demo,dev]'
	touch $@

# Apart from .venv, since Airflow's Spark provider brings pyspark-client, which clashes with pyspark.
.venv-airflow/installed: | .venv/installed
	test -d .venv-airflow || $(BIN)/uv venv --quiet --python $(BIN)/python .venv-airflow
	$(BIN)/uv pip install --quiet --python .venv-airflow/bin/python 'apache-airflow>=3.3,<4' 'apache-airflow-providers-apache-spark>=6.3'
	touch $@

# A cluster with an old Spark has old libraries too, so these are the oldest that pyproject.toml allows.
.venv-spark35/installed: pyproject.toml | .venv/installed
	test -d .venv-spark35 || $(BIN)/uv venv --quiet --python $(BIN)/python .venv-spark35
	sed -n 's/^    "\(.*\)>=\(.*\)",$$/\1==\2.*/p' pyproject.toml > .venv-spark35/oldest.txt
	$(BIN)/uv pip install --quiet --python .venv-spark35/bin/python -e '.[demo,dev]' -r .venv-spark35/oldest.txt 'pyspark==3.5.*' setuptools
	touch $@

java:
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version 2>/dev/null || \
		{ echo "Spark needs Java 17 or 21. Install a JDK, and put java on the PATH or set JAVA_HOME." >&2; exit 2; }

# The report's tests drive Chromium. Root on Debian, as in CI, gets it installed.
browser:
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || \
		{ [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } || \
		{ echo "The tests need Chromium. Put chromium on the PATH, or set CHROMIUM to its path or Chrome's." >&2; exit 2; }

demo: java install ## Train on the State of the Union addresses, and write demo/report.html
	$(BIN)/python jobs/demo_corpus.py demo/passages.parquet
	$(BIN)/lda-spark train --input demo/passages.parquet --output demo/model --topics 20 --keep-columns year,president --overwrite
	$(BIN)/lda-spark report --model demo/model --input demo/passages.parquet --output demo/report.html --title "State of the Union" --overwrite

test: java browser install ## Run the tests
	$(BIN)/pytest -q

test-spark35: java browser .venv-spark35/installed ## Run the same tests on Spark 3.5 and the oldest libraries
	.venv-spark35/bin/pytest -q

test-integration: java dist .venv-spark35/installed .venv-airflow/installed ## Test on a cluster, through crashes, on Spark 3.5 and under Airflow
	$(BIN)/pytest -q tests/integration/test_*.py
	.venv-spark35/bin/pytest -q $(CORE_SPARK_TESTS)

# The archive holds no interpreter and no pyspark: its bin/python starts the node's own Python.
dist: install ## Build the wheel, and dist/environment.tar.gz for spark-submit --archives
	rm -rf build/environment dist
	$(BIN)/uv build --quiet --wheel --python $(BIN)/python --out-dir dist
	$(BIN)/uv pip install --quiet --python $(BIN)/python --python-version $(NODE_PYTHON) $(NODE_PLATFORM:%=--python-platform %) \
		--target build/environment/packages dist/*.whl setuptools
	mkdir build/environment/bin
	sed 's/@VERSION@/$(NODE_PYTHON)/' conf/python.sh > build/environment/bin/python
	chmod +x build/environment/bin/python
	tar -C build/environment --exclude tests --use-compress-program 'gzip -1' -cf dist/environment.tar.gz bin packages

lint: install ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: java install ## Compare with the peers: make bench CORPORA=folder MALLET_HOME=folder
	$(BIN)/uv pip install --quiet --python $(BIN)/python -e '.[bench]'
	$(BIN)/python -m benchmarks.compare $(CORPORA)
