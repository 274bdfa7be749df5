# Each target is one callnext command. start.py does the set-up. Try: make help

# The Python that our environment was made from. A .venv with no `ready` file is the learner's.
python_of = $(if $(wildcard $1/ready),$(realpath $1/bin/python))
PYTHON ?= $(or $(call python_of,.venv),$(call python_of,.venv-callnext),python3)
CALLNEXT = @CALLNEXT_VIA=make "$(PYTHON)" -S start.py

# The shell reads L, DIR and the rest from the environment, so a value is never run as code.
ON_A_LESSON = start read run chat check debug hint quiz solution reset record
PLAIN = help list doctor update submit site web gradescope test test-live lint pages

.DEFAULT_GOAL := help
.PHONY: $(ON_A_LESSON) $(PLAIN) init score day rules grade bench python

$(ON_A_LESSON):
	$(CALLNEXT) $@ $${L:+"$$L"} $${FILE:+--file "$$FILE"} $(ARGS)

python:
	$(CALLNEXT) $@ $${FILE:+"$$FILE"} $(ARGS)

$(PLAIN):
	$(CALLNEXT) $@ $(ARGS)

init grade:
	$(CALLNEXT) $@ $${DIR:+"$$DIR"} $(ARGS)

score:
	$(CALLNEXT) $@ $${CSV:+"$$CSV"} $(ARGS)

day:
	$(CALLNEXT) $@ $${SEED:+--seed "$$SEED"} $${CASE:+--case "$$CASE"}

rules:
	$(CALLNEXT) $@

bench:
	$(CALLNEXT) $@ $${B:+"$$B"}
