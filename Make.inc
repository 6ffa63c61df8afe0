# Build settings. Override them in Make.user or on the command line.
-include Make.user

LLVM_VERSION := 22
ifeq ($(origin CXX),default)
CXX := clang++-$(LLVM_VERSION)
endif
LLVM_CONFIG ?= llvm-config-$(LLVM_VERSION)
CLANG_FORMAT ?= clang-format-$(LLVM_VERSION)
CLANG_TIDY ?= clang-tidy-$(LLVM_VERSION)
LINKER ?= lld
OPTIMIZE ?= $(if $(SANITIZE),-O1,-O2)
JOBS ?= $(shell nproc)

# 1 keeps the runtime's assertions and verifies the IR after every pass.
FORCE_ASSERTIONS ?= 0
# 1 builds the system image in a second, with no native code: for work on sysimg/ or on the runtime.
QUICK_IMAGE ?= 0
# The processor that the system image is compiled for, by its name in LLVM.
CPU_TARGET ?= native
# A list for -fsanitize=, such as address,undefined.
SANITIZE ?=

comma := ,
# Each variant has its own folder, so that switching between them rebuilds nothing.
VARIANT := $(if $(filter 1,$(FORCE_ASSERTIONS)),/assertions)$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
BUILD ?= build$(VARIANT)

# Objects are read through several types, and backtraces follow frame pointers.
JULIET_CXXFLAGS := -std=c++20 $(OPTIMIZE) -g1 -Wall -Wextra -Werror -Isrc -fPIC -fvisibility=hidden \
    -fvisibility-inlines-hidden -fno-strict-aliasing -fno-omit-frame-pointer -ftls-model=initial-exec \
    -ffp-contract=off -fdebug-prefix-map=$(CURDIR)=.
JULIET_LDFLAGS := -fuse-ld=$(LINKER) -Wl,--as-needed -Wl,--build-id=sha1
ifeq ($(FORCE_ASSERTIONS),1)
JULIET_CXXFLAGS += -DJULIET_ASSERTIONS
endif
ifneq ($(SANITIZE),)
# The collector scans the real stack, so AddressSanitizer must not move variables elsewhere.
JULIET_CXXFLAGS += -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -DJULIET_ASSERTIONS \
    $(if $(findstring address,$(SANITIZE)),-fsanitize-address-use-after-return=never)
# The runtime frees nothing at exit, and answers a refused allocation with an `OutOfMemoryError`.
export ASAN_OPTIONS ?= detect_leaks=0:allocator_may_return_null=1
export UBSAN_OPTIONS ?= print_stacktrace=1
export JULIET_SANITIZE := $(SANITIZE)
JULIET_LDFLAGS += -fsanitize=$(SANITIZE) -shared-libsan -Wl,-rpath,$(shell $(CXX) -print-runtime-dir)
endif

CCACHE ?= $(shell command -v ccache)
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1
