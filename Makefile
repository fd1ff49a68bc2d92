PYTHON ?= python3
BIN := .venv/bin
# Installs an extra's requirements without the project itself, which runs from the checkout.
EXTRA = $(BIN)/python -c "import tomllib; \
	print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['optional-dependencies']['$*'], sep='\n')"

.PHONY: run test lint library bench
.PRECIOUS: .venv/with-%

run: .venv/ready
	$(BIN)/python -m streamlit run app.py $(ARGS)

test: .venv/ready
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

library: .venv/ready
	$(BIN)/python -m pages.ui.launcher --fetch

bench: .venv/with-dev
	-$(MAKE) .venv/kenlm
	for name in $(or $(ARGS),engine reading subwords network pretrained pages class); do \
		$(BIN)/python -m tests.benchmarks.bench_$$name || exit; done

.venv/ready: requirements.txt
	$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 15) and 'Python 3.15 or later is needed.')"
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

# kenlm ships C++ that an old Cython wrote, which today's Python rejects. So it is written again.
.venv/kenlm: .venv/with-peers
	$(BIN)/python -m pip download --quiet --no-deps --dest .venv kenlm==0.3.0
	tar -xzf .venv/kenlm-0.3.0.tar.gz -C .venv
	$(BIN)/cython --cplus .venv/kenlm-0.3.0/python/kenlm.pyx
	$(BIN)/python -m pip install --quiet .venv/kenlm-0.3.0
	touch $@

.venv/with-%: .venv/ready pyproject.toml
	$(EXTRA) > $@.txt
	$(BIN)/python -m pip install --quiet -r $@.txt
	touch $@
