# Long runs of the program generator, and the proof that it can fail. See docs/testing.md.
.PHONY: test-differential test-planted planted-tree
FIRST ?= 0
COUNT ?= 20000
test-differential: all
	@test/differential/run.py --juliet $(JULIET) --reference $(JULIA) --first $(FIRST) --count $(COUNT) $(DIFFERENTIAL_FLAGS)

run-tests: export JULIET_COMPARE_WITH = $(abspath $(shell command -v $(JULIA)))

PLANTED := $(BUILD)/planted
test-planted: all
	@test/differential/planted.py --juliet $(JULIET) --tree $(PLANTED) --make $(MAKE) $(FAULTS)

# Juliet with faulty.cpp in place of the source REPLACED. It keeps the hashes of the build, and so takes the same image.
with_fault = $(patsubst $(call objects,$(REPLACED)),$(PLANTED)/faulty.o,$(1))
planted-tree:
	@rm -rf $(PLANTED)/bin $(PLANTED)/lib && mkdir -p $(PLANTED)/bin $(PLANTED)/lib/juliet
	@cp $(JULIET) $(PLANTED)/bin && ln -sr $(IMAGE) $(SYSIMG) $(PLANTED)/lib/juliet
	@$(CCACHE) $(CXX) $(JULIET_CXXFLAGS) $(if $(filter $(REPLACED),$(PLUGIN_SOURCES)),$(LLVM_CXXFLAGS)) -O0 -w \
	    -c $(PLANTED)/faulty.cpp -o $(PLANTED)/faulty.o
	@$(call link_runtime,$(call with_fault,$(RUNTIME_OBJECTS)),$(PLANTED)/lib/$(notdir $(LIBJULIA)))
	@$(call link_plugin,$(call with_fault,$(PLUGIN_OBJECTS)),$(PLANTED)/lib/juliet/$(notdir $(PLUGIN)))
