PYTHON ?= python3
BIN := .venv/bin
# Colab runs Python 3.13. Use that where the machine has it.
COLAB_PYTHON ?= $(firstword $(shell python3.13 -c 'import sys; print(sys.executable)' 2>/dev/null) \
	$(wildcard $(HOME)/.pyenv/versions/3.13*/bin/python) $(PYTHON))
# Tests run side by side, so each keeps to one core.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist worksteal

.PHONY: install demo lint site test test-elsewhere test-neural bench bench-all pin

install: .venv/installed

.venv/installed: pyproject.toml requirements.txt data/colab.toml
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

# A kernel with only the libraries that Colab has: at its versions, or at the newest.
.venv-%/installed: data/colab.toml
	test -d $(@D) || $(COLAB_PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --upgrade $$($(@D)/bin/python hatch_build.py $*)
	touch $@

# For mypy alone: in Colab's NumPy, a plain `np.ndarray` is not yet a complete type.
.venv/types: | .venv/installed
	$(BIN)/python -m pip install --quiet --no-deps --target $@ numpy==2.4.6

demo: install
	$(BIN)/grader build lab01
	$(BIN)/python -m benchmarks.demo

lint: install .venv/types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONPATH=.venv/types $(BIN)/mypy
	$(BIN)/lint-imports

site: install
	rm -rf site
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --doctree-dir .sphinx_cache docs site

test: lint
	$(PYTEST)

test-elsewhere: install .venv-colab/installed .venv-newest/installed
	$(PYTEST) -m "(colab or newest or install or thorough) and not neural"

.venv/neural: Makefile | .venv/installed
	$(BIN)/python -m pip install --quiet -c requirements.txt torch==2.13.0 transformers==5.27.1 \
		peft==0.22.0 sentence-transformers==6.3.0
	touch $@

test-neural: install .venv/neural
	$(PYTEST) -m neural

.venv/peers: | .venv/installed
	$(BIN)/python -m pip install --quiet -c requirements.txt otter-grader==7.0.0
	touch $@

bench: .venv/peers
	$(BIN)/python -m benchmarks.grading $(BENCH)

bench-all: .venv/peers .venv/neural
	$(BIN)/python -m benchmarks.goals $(BENCH)

pin: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra cluster --group dev \
		--no-header --no-annotate pyproject.toml -o requirements.txt
