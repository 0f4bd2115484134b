PYTHON ?= python3
BIN := .venv/bin
# What the cluster's nodes run, for `make dist`. By default, what this machine does.
NODE_PYTHON ?= $(shell $(BIN)/python -c 'import sys; print("%d.%d" % sys.version_info[:2])')
NODE_PLATFORM ?=
# A Python installation for `make dist` to pack, for nodes that have no Python 3.15.
INTERPRETER ?=
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: help install java browser demo test lint bench dist test-integration

help: ## List the targets
	@grep -E '^[a-z-]+:.*## ' Makefile | sed -E 's/:.*## /\t/' | expand -t 20

install: .venv/installed ## Set up .venv with Spark and the test tools

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "lda-spark needs Python 3.15: make PYTHON=python3.15")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed-demo: pyproject.toml | $(BIN)/uv
	$(INSTALL) -e '.[demo]'
	touch $@

.venv/installed: pyproject.toml | $(BIN)/uv
	$(INSTALL) -e '.[spark,demo,pyldavis,dev]'
	$(INSTALL) --no-deps 'pyldavis==3.4.*'
	touch $@

# Apart from .venv, since Airflow's Spark provider brings pyspark-client, which clashes with pyspark.
.venv-airflow/installed: Makefile | .venv/installed
	test -d .venv-airflow || $(BIN)/uv venv --quiet --python $(BIN)/python .venv-airflow
	$(BIN)/uv pip install --quiet --python .venv-airflow/bin/python 'apache-airflow>=3.4,<4' 'apache-airflow-providers-apache-spark>=6.4' \
		'apache-airflow-providers-amazon[s3fs]>=9.43'
	touch $@

java:
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version 2>/dev/null || \
		{ echo "Spark needs Java 17 or 21. Install a JDK, and put java on the PATH or set JAVA_HOME." >&2; exit 2; }

# The report's tests drive Chromium. Root on Debian, as in CI, gets it installed.
browser:
	@[ -n "$$CHROMIUM" ] || command -v chromium >/dev/null || \
		{ [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium; } || \
		{ echo "The tests need Chromium. Put chromium on the PATH, or set CHROMIUM to its path or Chrome's." >&2; exit 2; }

demo: .venv/installed-demo ## Train on the State of the Union addresses, and write demo/report.html
	$(BIN)/python jobs/demo_corpus.py demo/passages.parquet
	$(BIN)/lda-spark train --input demo/passages.parquet --output demo/model --topics 20 --keep-columns year,president --overwrite
	$(BIN)/lda-spark report --model demo/model --input demo/passages.parquet --output demo/report.html --cluster year --title "State of the Union" --overwrite

test: java browser install ## Run the tests
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

# The test cluster's workers have no Python, so the archive brings one.
build/interpreter:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge python=3.15

test-integration: java build/interpreter .venv-airflow/installed ## Test on a cluster, through crashes and under Airflow
	$(MAKE) dist INTERPRETER=build/interpreter
	$(BIN)/pytest -q tests/integration/test_*.py

# The archive holds no pyspark. Without INTERPRETER, its bin/python starts the node's own Python.
dist: install ## Build the wheel, and dist/environment.tar.gz for spark-submit --archives
	@[ -z "$(INTERPRETER)" ] || [ -x "$(INTERPRETER)/bin/python$(NODE_PYTHON)" ] || \
		{ echo "INTERPRETER must be a folder with bin/python$(NODE_PYTHON), such as a conda-forge environment." >&2; exit 2; }
	rm -rf build/environment dist
	$(BIN)/uv build --quiet --wheel --python $(BIN)/python --out-dir dist
	$(BIN)/uv pip install --quiet --python $(BIN)/python --python-version $(NODE_PYTHON) $(NODE_PLATFORM:%=--python-platform %) \
		--target build/environment/packages dist/*.whl
	mkdir build/environment/bin
	sed 's/@VERSION@/$(NODE_PYTHON)/' conf/python.sh > build/environment/bin/python
	chmod +x build/environment/bin/python
	[ -z "$(INTERPRETER)" ] || cp -RP "$(INTERPRETER)/." build/environment/interpreter
	tar -C build/environment --exclude tests --use-compress-program 'gzip -1' -cf dist/environment.tar.gz \
		bin packages $(if $(INTERPRETER),interpreter)

lint: install ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: java install ## Compare with the peers: make bench CORPORA=folder MALLET_HOME=folder
	$(INSTALL) -e '.[bench]'
	$(BIN)/python -m benchmarks.whole $(CORPORA)
	$(BIN)/python -m benchmarks.compare $(CORPORA)
