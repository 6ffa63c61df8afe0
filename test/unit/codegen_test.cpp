// The shared lowering, both backends, and the steps between the tiers.
#include <gtest/gtest.h>

#include <regex>

#include "codegen/baseline/baseline.h"
#include "jitlayers/job.h"
#include "jitlayers/plugin_loader.h"
#include "julia_source.h"
#include "optimizer/compile.h"
#include "runtime/object.h"

namespace juliet {
namespace {

using codegen::LoweredModule;
using codegen::ReferentKind;

class WholeProgram final : public codegen::Policy {
public:
    codegen::Linkage linkage_of(CodeInstance* /*callee*/, bool is_cold) override {
        return is_cold ? codegen::Linkage::ThroughSlot : codegen::Linkage::Included;
    }
};

// `source` ends in a signature, such as `Tuple{typeof(f), Int}`.
CodeInstance* infer(std::string_view source) {
    Value signature = run_julia(source);
    return infer_instance(find_specialization(signature, latest_world()), latest_world());
}

LoweredModule lower(CodeInstance* code, bool is_optimizing = true) {
    WholeProgram policy;
    policy.is_optimizing = is_optimizing;
    return codegen::lower_module({&code, 1}, policy);
}

std::string optimized_text(std::string_view source) {
    return jit::optimizing_backend()->print(lower(infer(source)).module, machine::Listing::Optimized, false);
}

bool mentions(const std::string& text, const char* pattern) { return std::regex_search(text, std::regex(pattern)); }

TEST(Codegen, EqualStringsInTwoModulesShareOneCopy) {
    const auto string_in = [](std::string_view source) -> Value {
        const LoweredModule lowered = lower(infer(source));
        for (const codegen::Referent& referent : lowered.referents) {
            if (referent.kind == ReferentKind::Object && is<String>(referent.object)) return referent.object;
        }
        return nullptr;
    };
    Value first = string_in(R"(greet(r) = (r[] = "shared text"); Tuple{typeof(greet), Base.RefValue{Any}})");
    Value second = string_in(R"(hail(r) = (r[] = "shared text"); Tuple{typeof(hail), Base.RefValue{Any}})");
    ASSERT_NE(first, nullptr);
    EXPECT_EQ(first, second);
}

TEST(Codegen, EmittedIrHoldsNoLiteralAddress) {
    const std::string text = optimized_text(R"(
        const TABLE = [1.5, 2.5]
        const FIRST = TABLE.ref
        total = 0
        function touch_everything(x, items)
            global total = x
            push!(items, (x, "text", :name, TABLE[1], FIRST[]))
            return items[1](ccall(:getpid, Cint, ())) isa Integer
        end
        Tuple{typeof(touch_everything), Int, Vector{Any}})");
    EXPECT_TRUE(mentions(text, "@jl\\.total"));
    EXPECT_FALSE(mentions(text, "inttoptr \\(i64 \\d"));
    EXPECT_FALSE(mentions(text, "[ (]\\d{13,15}\\b"));  // the size of an address on x86-64
}

TEST(Codegen, SmallUnionsAndStructsAreNotAllocated) {
    const LoweredModule lowered = lower(infer(R"(
        @noinline halve(n) = iseven(n) ? (n ÷ 2, 0.5) : nothing
        function steps(n)
            count = 0
            while (next = halve(n)) !== nothing
                n, count = next[1], count + next[2]
            end
            return count > 1
        end
        Tuple{typeof(steps), Int})"),
                                        false);
    for (const codegen::LoweredFunction& function : lowered.functions) {
        for (const machine::Call& call : lowered.module.functions[function.specialized].calls) {
            const std::string& name = lowered.module.symbols[call.symbol].name;
            EXPECT_TRUE(name != "juliet_allocate" && name != "juliet_box_int") << name;
        }
    }
}

TEST(Codegen, SimdLoopsVectorizeEvenInsideTry) {
    const std::string text = optimized_text(R"(
        function guarded_sum(v)
            try
                total = 0.0
                @inbounds @simd for i in eachindex(v)
                    total += v[i]
                end
                return total + v[1]
            catch
                return 0.0
            end
        end
        Tuple{typeof(guarded_sum), Vector{Float64}})");
    EXPECT_TRUE(mentions(text, "fadd reassoc contract <\\d+ x double>"));
}

TEST(Codegen, LoopsThatMayRunLongPoll) {
    EXPECT_TRUE(mentions(optimized_text(R"(
        spin(n) = (while n != 1; n = iseven(n) ? n >> 1 : 3n + 1; end; n)
        Tuple{typeof(spin), Int})"),
                         "juliet_poll"));
}

TEST(Codegen, ObjectFilesAreReproducibleAndHaveLocations) {
    CodeInstance* code = infer("third(v) = v[3]; Tuple{typeof(third), Vector{Int}}");
    const machine::ObjectOptions options{.cpu = "x86-64"};
    const machine::CompiledModule first = jit::optimizing_backend()->emit_object(lower(code).module, options);
    const machine::CompiledModule second = jit::optimizing_backend()->emit_object(lower(code).module, options);
    ASSERT_EQ(first.error, "");
    EXPECT_EQ(std::string_view(first.object_file.data(), 4), "\177ELF");
    EXPECT_EQ(first.object_file, second.object_file);
    EXPECT_FALSE(first.functions[0].locations.empty());
}

TEST(Codegen, AnUnknownProcessorIsAnError) {
    EXPECT_EQ(jit::optimizing_backend()->emit_object({}, {.cpu = "abacus"}).error, "unknown processor 'abacus'");
}

// ---- Each backend against the interpreter

class Backends : public testing::TestWithParam<bool> {
protected:
    // `source` gives a function and a vector of argument tuples, all of one type.
    static void expect_same_results(const std::string& source) {
        Value both = run_julia(source);
        Value function = get_field(both, 0);
        CodeInstance* code = nullptr;
        for (Value arguments : *static_cast<Array*>(get_field(both, 1))) {
            gc::Vector<Value> call = {function};
            for (size_t i = 0; i < field_count(arguments); ++i) call.push_back(get_field(arguments, i));
            MethodInstance* instance = dispatch(call, latest_world())->target;
            if (code == nullptr) code = compile(instance);
            Value expected = nullptr;
            Value actual = nullptr;
            Value expected_error = catching([&] { expected = interpret(current_task(), instance, call); });
            Value actual_error = catching([&] {
                actual = entry_slots[code->entry].boxed.load()(current_task(), call.data(), call.size(), code);
            });
            ASSERT_EQ(describe(actual_error ? actual_error : actual),
                      describe(expected_error ? expected_error : expected))
                << source << " at " << describe(arguments);
        }
    }

    static CodeInstance* compile(MethodInstance* instance) {
        const bool is_llvm = GetParam();
        CodeInstance* code = infer_instance(instance, latest_world());
        jit::Job job(lower(code, is_llvm), jit::Stage::Final, jit::now());
        EXPECT_EQ(job.run(is_llvm ? *jit::optimizing_backend() : baseline_backend(), "test"), "");
        return code;
    }

    // `body` may use `a`, `b`, their type `T`, and `I` for `Core.Intrinsics`.
    static void expect_same_for_pairs(const std::string& type, const std::string& body) {
        expect_same_results(R"(let I = Core.Intrinsics
            edges(T::Type{<:Integer}) = T[0, 1, 2, 7, 64, 127, -1 % T, -2 % T, typemin(T), typemax(T), typemax(T) ÷ 3]
            edges(T::Type{<:AbstractFloat}) = T[0, -0.0, 1, -1.5, 2.5, 0.1, 300, -3e4, 1e19, floatmax(T), nextfloat(T(0)), Inf, -Inf, NaN]
            values = edges()" +
                            type + R"()
            f = @eval function (a::T, b::T) where {T}
                I = Core.Intrinsics
                )" + body + R"(
            end
            (f, Any[(a, b) for a in values for b in values])
        end)");
    }
};

TEST_P(Backends, IntegerIntrinsicsAgreeWithTheInterpreter) {
    for (const char* type : {"Int8", "UInt16", "Int32", "Int64", "UInt64", "Int128"}) {
        expect_same_for_pairs(type, R"((
            I.add_int(a, b), I.sub_int(a, b), I.mul_int(a, b), I.neg_int(a), I.not_int(a), I.flipsign_int(a, b),
            I.shl_int(a, b), I.lshr_int(a, b), I.ashr_int(a, b), I.shl_int(a, 0xff), I.ashr_int(a, 200),
            I.slt_int(a, b), I.ule_int(a, b), I.ctpop_int(a), I.ctlz_int(a), I.cttz_int(a), I.bswap_int(a),
            I.checked_sadd_int(a, b), I.checked_uadd_int(a, b), I.checked_ssub_int(a, b), I.checked_usub_int(a, b),
            I.checked_smul_int(a, b), I.checked_umul_int(a, b), I.sitofp(Float16, a), I.uitofp(Float32, a)))");
        expect_same_for_pairs(type, "I.checked_sdiv_int(a, b)");
        expect_same_for_pairs(type, "(I.srem_int(a, b), I.udiv_int(a, b), I.urem_int(a, b))");
    }
}

TEST_P(Backends, FloatIntrinsicsAgreeWithTheInterpreter) {
    for (const char* type : {"Float16", "Float32", "Float64"}) {
        expect_same_for_pairs(type, R"((
            map(x -> isnan(x) ? nothing : x, (
                I.add_float(a, b), I.sub_float(a, b), I.mul_float(a, b), I.div_float(a, b), I.muladd_float(a, b, a),
                I.min_float(a, b), I.max_float(a, b), I.copysign_float(a, b), I.neg_float(a), I.abs_float(a),
                I.sqrt_llvm(a), I.rint_llvm(a), I.floor_llvm(a), I.ceil_llvm(a), I.trunc_llvm(a), Float16(a))),
            I.lt_float(a, b), I.le_float(a, b), I.ne_float(a, b), I.fpiseq(a, b),
            I.fptosi(Int8, a), I.fptosi(Int64, a), I.fptoui(UInt32, a), I.fptoui(UInt64, a), I.fptosi(Int128, a)))");
    }
}

TEST_P(Backends, UnionsPassThroughFieldsAndElements) {
    run_julia("mutable struct Holder; item::Union{Nothing,Int8,Float64}; pair::Pair{Int,String}; end");
    expect_same_results(R"(
        (function (n)
            choice = n == 0 ? nothing : n > 0 ? Int8(n) : n / 2
            holder = Base.inferencebarrier(Holder(nothing, 1 => "a"))::Holder
            items = Vector{Union{Nothing,Int8,Float64}}(undef, 3)
            holder.item = items[2] = choice
            return (holder.item, items[2], items[1], holder.item === items[2], holder.pair)
        end, Any[(0,), (3,), (-3,)]))");
}

TEST_P(Backends, HandlersSeeTheLatestAssignments) {
    expect_same_results(R"(
        (function (n)
            reached = 0.0
            try
                for i in 3:-1:-3
                    reached += n ÷ (i - n)
                end
            catch exception
                return (reached, exception)
            end
            return (reached, nothing)
        end, Any[(1,), (-2,), (9,)]))");
}

INSTANTIATE_TEST_SUITE_P(Codegen, Backends, testing::Bool(),
                         [](const auto& info) { return info.param ? "Llvm" : "Baseline"; });

}  // namespace
}  // namespace juliet
