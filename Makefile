# `make` builds Juliet under build/. See the README for the other targets, and Make.inc for settings.
include Make.inc
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

sources = $(sort $(shell find $(1) -name '*.cpp' 2>/dev/null))
objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$(1))

# All that needs LLVM or LLD is one plug-in, which reaches the runtime only through interfaces that it is handed.
PLUGIN_SOURCES := $(call sources,src/codegen/llvm src/jitlayers/llvm)
CLI_SOURCES := src/cli/main.cpp
GUEST_SOURCES := $(call sources,src/wasm/guest)
STANDALONE_SOURCES := $(call sources,src/cli/standalone)
RUNTIME_SOURCES := $(filter-out $(PLUGIN_SOURCES) $(CLI_SOURCES) $(STANDALONE_SOURCES) $(GUEST_SOURCES),$(call sources,src))
UNIT_SOURCES := $(call sources,test/unit)
FUZZ_SOURCES := $(call sources,test/fuzz)
ALL_OBJECTS := $(call objects,$(RUNTIME_SOURCES) $(PLUGIN_SOURCES) $(CLI_SOURCES) $(STANDALONE_SOURCES) $(UNIT_SOURCES) \
    $(FUZZ_SOURCES))

JULIET := $(BUILD)/bin/juliet
LIBJULIA := $(BUILD)/lib/libjulia.so
PLUGIN := $(BUILD)/lib/juliet/libjuliet-llvm.so
SYSIMG := $(BUILD)/lib/juliet/sysimg
HEADER := $(BUILD)/include/julia.h
IMAGE := $(BUILD)/lib/juliet/sys.so
PRELINKED := $(addprefix $(BUILD)/lib/juliet/,runtime.o start.o wasm-runtime.o)

# AsmJit is not position-independent: its uses of stderr go to a variable in codegen/baseline.
RUNTIME_LIBS := -lgcc_s -lffi -lutf8proc -luv -lboost_context -ldl -lpthread -l:libzstd.a -lasmjit -Wl,--wrap=stderr
LLVM_CXXFLAGS = -isystem $(shell $(LLVM_CONFIG) --includedir)
PLUGIN_LIBS = -L$(shell $(LLVM_CONFIG) --libdir) -llldELF -llldWasm -llldCommon -lz -lzstd -Wl,--exclude-libs,ALL \
    $(shell $(LLVM_CONFIG) --libs --link-shared)
OBJCOPY ?= llvm-objcopy-$(LLVM_VERSION)
LINK = $(CXX) $(JULIET_LDFLAGS) $(LDFLAGS)

.PHONY: all runtime clean
all: runtime $(PRELINKED) $(if $(PLUGIN_SOURCES),$(PLUGIN))
runtime: $(IMAGE) $(HEADER)

$(call objects,$(PLUGIN_SOURCES)): JULIET_CXXFLAGS += $(LLVM_CXXFLAGS)

$(BUILD)/obj/%.o: %.cpp Make.inc $(wildcard Make.user)
	@mkdir -p $(@D)
	@$(CCACHE) $(CXX) $(JULIET_CXXFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

# An image fits only the build that made it.
$(BUILD)/obj/runtime_build.o: $(call objects,$(RUNTIME_SOURCES))
	@echo "namespace juliet { extern const unsigned long kRuntimeBuild = 0x$$(cat $^ | sha1sum | cut -c1-16); }" | \
	    $(CXX) -x c++ -fPIC -fvisibility=hidden -c - -o $@

# So does the plug-in. It is named by its sources, so that the runtime can be built without it.
$(BUILD)/obj/plugin_build.o: $(sort $(wildcard src/codegen/*.h src/codegen/llvm/* src/jitlayers/llvm/*)) Make.inc
	@mkdir -p $(@D)
	@echo "namespace juliet::machine { extern const unsigned long kPluginBuild = \
	    0x$$(echo $(VARIANT) | cat - $^ | sha1sum | cut -c1-16); }" | $(CXX) -x c++ -fPIC -fvisibility=hidden -c - -o $@

RUNTIME_OBJECTS := $(call objects,$(RUNTIME_SOURCES)) $(BUILD)/obj/runtime_build.o $(BUILD)/obj/plugin_build.o
PLUGIN_OBJECTS := $(call objects,$(PLUGIN_SOURCES)) $(BUILD)/obj/plugin_build.o
link_runtime = $(LINK) -shared -Wl,-soname,libjulia.so -Wl,-z,defs -Wl,-z,nodelete -Wl,--exclude-libs,ALL \
    -Wl,--version-script=src/api/exports.map $(1) $(RUNTIME_LIBS) -o $(2)
link_plugin = $(LINK) -shared -Wl,-z,defs $(1) $(PLUGIN_LIBS) -o $(2)

$(LIBJULIA): $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	@$(call link_runtime,$^,$@)

$(PLUGIN): $(PLUGIN_OBJECTS)
	@mkdir -p $(@D)
	@$(call link_plugin,$^,$@)

$(JULIET): $(call objects,$(CLI_SOURCES)) $(LIBJULIA)
	@mkdir -p $(@D)
	@$(LINK) $< -L$(BUILD)/lib -ljulia -Wl,-rpath,'$$ORIGIN/../lib' -o $@

# What --output-exe and --output-lib link a program with: the runtime and its libraries as one object, and the start of
# an executable. libuv's archive is not position-independent: see cli/standalone/library.cpp.
system_file = $(shell $(CXX) -print-file-name=$(1))
$(BUILD)/obj/libuv.a:
	@mkdir -p $(@D)
	@$(OBJCOPY) $(foreach name,environ in6addr_any,--redefine-sym $(name)=juliet_uv_$(name)) \
	    $(call system_file,libuv_a.a) $@

$(BUILD)/lib/juliet/runtime.o: $(RUNTIME_OBJECTS) $(call objects,src/cli/standalone/library.cpp) $(BUILD)/obj/libuv.a
	@mkdir -p $(@D)
	@$(CXX) -fuse-ld=$(LINKER) -r -nostdlib -Wl,--strip-debug,--unique,--force-group-allocation,--wrap=stderr $^ \
	    -l:libffi_pic.a -l:libutf8proc.a -l:libboost_context.a -l:libasmjit.a -l:libzstd.a -l:libc_nonshared.a -l:libgcc.a -o $@

$(BUILD)/lib/juliet/start.o: $(call objects,src/cli/standalone/main.cpp)
	@mkdir -p $(@D)
	@$(CXX) -fuse-ld=$(LINKER) -r -nostdlib -Wl,--strip-debug,--unique $(call system_file,Scrt1.o) $< -o $@

# What --output-wasm links a program with: its runtime, and those functions of the C library that it may call.
GUEST_OBJECTS := $(patsubst %.cpp,$(BUILD)/obj/wasm32/%.o,$(GUEST_SOURCES) src/runtime/natives/float_text.cpp)
GUEST_TARGET := --target=wasm32-wasi -Wno-deprecated
GUEST_CXX := clang++-$(LLVM_VERSION) $(GUEST_TARGET)
GUEST_CXXFLAGS := -std=c++20 -O2 -Wall -Wextra -Werror -Isrc/wasm/guest/include -Isrc -fno-exceptions \
    -fno-strict-aliasing -fno-threadsafe-statics -ffp-contract=off -D_GNU_SOURCE -D_Float16=__fp16

$(BUILD)/obj/wasm32/%.o: %.cpp
	@mkdir -p $(@D)
	@$(GUEST_CXX) $(GUEST_CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/lib/juliet/wasm-runtime.o: $(GUEST_OBJECTS)
	@mkdir -p $(@D)
	@wasm-ld-$(LLVM_VERSION) -r --strip-debug $^ -L/usr/lib/wasm32-wasi -lc++ -lc \
	    --whole-archive $(shell $(GUEST_CXX) -print-libgcc-file-name) -o $@

$(HEADER): src/api/julia.h
	@install -D -m 644 $< $@

$(SYSIMG):
	@mkdir -p $(@D)
	@ln -sfnr sysimg $@

ifeq ($(QUICK_IMAGE),1)
IMAGE_ARGUMENTS := --no-native-code -e ''
else
IMAGE_ARGUMENTS := --cpu-target $(CPU_TARGET) $(SYSIMG)/workload/workload.jl
$(IMAGE): $(PLUGIN)
endif

$(IMAGE): $(JULIET) $(shell find sysimg -name '*.jl') | $(SYSIMG)
	@$(JULIET) --no-sysimage --output-sysimage $@ $(IMAGE_ARGUMENTS) > /dev/null

# One program for each suite, such as build/bin/parser_test, beside juliet so that it finds the same files.
$(BUILD)/bin/%_test: $(call objects,test/unit/%_test.cpp test/unit/main.cpp) $(RUNTIME_OBJECTS) | $(IMAGE)
	@mkdir -p $(@D)
	@$(LINK) $^ $(RUNTIME_LIBS) -lgtest -o $@

# These three install what is missing first. They then start make again, since its settings ask LLVM's tools.
.PHONY: run test lint run-tests run-lint format
PROGRAM ?= examples/julia_set.jl
run:
	@contrib/setup.sh
	@$(MAKE) all
	$(JULIET) $(PROGRAM)

test lint:
	@contrib/setup.sh
	@$(MAKE) run-$(@:test=tests)

UNIT_TESTS := $(patsubst test/unit/%.cpp,$(BUILD)/bin/%,$(filter %_test.cpp,$(UNIT_SOURCES)))
EVERY_TIER := test/conformance/core test/cases/codegen test/cases/compiler test/cases/lowering
SCRIPTS := $(wildcard test/scripts/*.sh)
EXECUTABLES := with:--output-exe test/conformance/apps
ifneq ($(SANITIZE),)
# A sanitizer's library must be the first that a program loads, and it reserves terabytes of addresses.
SCRIPTS := $(filter-out $(addprefix test/scripts/,embedding.sh executables.sh shared_libraries.sh out_of_memory.sh),$(SCRIPTS))
EXECUTABLES :=
TEST_FLAGS := --timeout 1500
endif
run-tests: all $(UNIT_TESTS)
	@test/run.py --juliet $(JULIET) $(TEST_FLAGS) $(UNIT_TESTS) $(SCRIPTS) test/properties test/conformance test/cases \
	    $(foreach tier,interpret baseline llvm,with:--tier=$(tier) $(EVERY_TIER)) \
	    with:--gc-stress=10000 test/conformance/core \
	    $(EXECUTABLES) with:--output-wasm test/conformance/apps test/shipped

.PHONY: test-tiers
test-tiers: all
	@test/run.py --juliet $(JULIET) --timeout 14400 \
	    $(foreach tier,interpret baseline llvm,with:--tier=$(tier) test/conformance test/cases)

include test/differential/differential.mk test/fuzz/fuzz.mk

.PHONY: soak
SOAK_SECONDS ?= 600
soak: all
	$(JULIET) -t 4 test/soak.jl $(SOAK_SECONDS)

CXX_FILES = $(shell find src test -name '*.cpp' -o -name '*.h')
run-lint: $(patsubst $(BUILD)/obj/%.o,$(BUILD)/tidy/%.ok,$(ALL_OBJECTS) $(call objects,$(GUEST_SOURCES)))
	@contrib/check_layers.py
	@$(CLANG_FORMAT) --dry-run --Werror $(CXX_FILES)

# Building the object is the type check, and tells when a header has changed.
$(BUILD)/tidy/%.ok: %.cpp $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	@$(CLANG_TIDY) --quiet $< -- $(JULIET_CXXFLAGS) $(LLVM_CXXFLAGS) 2> $@.log || { cat $@.log; false; }
	@touch $@

$(BUILD)/tidy/src/wasm/guest/%.ok: src/wasm/guest/%.cpp $(BUILD)/obj/wasm32/src/wasm/guest/%.o .clang-tidy
	@mkdir -p $(@D)
	@$(CLANG_TIDY) --quiet $< -- $(GUEST_TARGET) $(GUEST_CXXFLAGS) 2> $@.log || { cat $@.log; false; }
	@touch $@

format:
	@$(CLANG_FORMAT) -i $(CXX_FILES)

# Compares with the runtime JULIA, or with Juliet as of the commit BASE. BENCHMARKS names groups; by default all run.
JULIA ?= julia
.PHONY: bench
bench: all
ifdef BASE
	@rm -rf build/base && mkdir -p build/base && git archive $(BASE) | tar -x -C build/base
	@$(MAKE) -C build/base BASE= all
	@bench/run.py --juliet $(JULIET) --other build/base/$(JULIET) --at-most 1.1 $(BENCHMARKS)
else
	@bench/run.py --juliet $(JULIET) --other $(JULIA) --chart $(BUILD)/performance.svg $(BENCHMARKS)
endif

PREFIX ?= /usr/local
VERSION := 0.1.0
.PHONY: install dist
install: all
	@contrib/install.sh $(BUILD) $(DESTDIR)$(PREFIX) $(VERSION)

DIST_NAME := juliet-$(VERSION)-linux-x86_64
dist: all
	@rm -rf $(BUILD)/$(DIST_NAME)
	@contrib/install.sh $(BUILD) $(BUILD)/$(DIST_NAME) $(VERSION)
	tar -C $(BUILD) -czf $(BUILD)/$(DIST_NAME).tar.gz $(DIST_NAME)

clean:
	rm -rf build

.SECONDARY: $(ALL_OBJECTS)
-include $(ALL_OBJECTS:.o=.d) $(GUEST_OBJECTS:.o=.d)
