# `make fuzz` runs test/fuzz/$(FUZZER)_fuzzer.cpp under libFuzzer. It shares the objects of the sanitized build, except
# those of the front end, which also report their coverage.
FUZZER ?= lowering
FUZZ_SECONDS ?= 1800
FUZZ_FOLDER := $(BUILD)/fuzz
FRONT_END_SOURCES := $(call sources,src/frontend)
TRACED_OBJECTS := $(patsubst %.cpp,$(FUZZ_FOLDER)/obj/%.o,$(FRONT_END_SOURCES))

$(FUZZ_FOLDER)/obj/%.o: %.cpp Make.inc $(wildcard Make.user)
	@mkdir -p $(@D)
	@$(CCACHE) $(CXX) $(JULIET_CXXFLAGS) $(CXXFLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c $< -o $@

$(BUILD)/bin/%_fuzzer: $(call objects,test/fuzz/%_fuzzer.cpp test/fuzz/standard_error.cpp) $(TRACED_OBJECTS) \
        $(filter-out $(call objects,$(FRONT_END_SOURCES)),$(RUNTIME_OBJECTS)) | $(IMAGE)
	@$(LINK) -fsanitize=fuzzer -static-libsan $^ $(RUNTIME_LIBS) -o $@

$(FUZZ_FOLDER)/seeds: test/fuzz/seeds.py
	@test/fuzz/seeds.py $@

.PHONY: fuzz run-fuzzer
fuzz:
	@$(MAKE) SANITIZE=address,undefined run-fuzzer

# Symbols and bindings are never freed, so memory grows with the inputs tried: only a single request is limited.
run-fuzzer: $(BUILD)/bin/$(FUZZER)_fuzzer $(FUZZ_FOLDER)/seeds
	@mkdir -p $(FUZZ_FOLDER)/$(FUZZER)
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=1024 -timeout=60 -rss_limit_mb=0 -malloc_limit_mb=1024 \
	    -print_final_stats=1 -dict=$(FUZZ_FOLDER)/seeds.dict -artifact_prefix=$(FUZZ_FOLDER)/ \
	    $(FUZZ_FOLDER)/$(FUZZER) $(FUZZ_FOLDER)/seeds

.SECONDARY: $(TRACED_OBJECTS) $(BUILD)/bin/$(FUZZER)_fuzzer
-include $(TRACED_OBJECTS:.o=.d)
