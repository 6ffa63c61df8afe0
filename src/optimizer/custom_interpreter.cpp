// The abstract interpreters that Julia code defines through the `Compiler` library. One is made for each query, around
// the cache that lasts.
#include "inference/overlay.h"
#include "inference/session.h"
#include "ir/ssa_compact.h"
#include "optimizer/finish.h"
#include "optimizer/inference_record.h"
#include "runtime/ast.h"
#include "runtime/native.h"

namespace juliet {
namespace {

// The elements of the svec that describes an interpreter.
enum Setting : uint8_t {
    kCache,
    kOverlay,        // an svec of methods
    kOptimizedHook,  // `nothing`, or a function of a code instance and compact IR that gives compact IR
    kCachedHook,     // the same, but it may get `nothing`, and gives what it got or a `Box`
    kMaxMethods,
    kMaxUnionSplit,
    kMaxSplat,
    kInlineCost,
    kEvaluatesCalls,
};

InferenceParameters parameters_in(const SimpleVector* settings) {
    const auto number = [&](Setting which) { return static_cast<uint32_t>(unbox<int64_t>(settings->at(which))); };
    InferenceParameters chosen;
    const bool is_stricter = number(kMaxMethods) < chosen.max_methods;
    chosen.max_methods = number(kMaxMethods);
    if (is_stricter || chosen.max_methods > chosen.max_exact_methods) chosen.max_exact_methods = chosen.max_methods;
    chosen.max_union_split = number(kMaxUnionSplit);
    chosen.max_splat = number(kMaxSplat);
    chosen.inline_cost = number(kInlineCost);
    // A call that is run uses the ordinary methods all the way down.
    const bool has_overlay = static_cast<SimpleVector*>(settings->at(kOverlay))->size() > 0;
    chosen.evaluates_calls = settings->at(kEvaluatesCalls) == core.true_value && !has_overlay;
    chosen.evaluates_types = true;
    chosen.speculates = false;
    chosen.skips_only_library = true;
    return chosen;
}

class CustomInterpreter : public OptimizingInterpreter {
public:
    explicit CustomInterpreter(Value settings) : CustomInterpreter(expect<SimpleVector>(settings, "Compiler")) {}

    MethodMatches matching_methods(Value signature, World world, size_t limit) override {
        const Values overlay = static_cast<SimpleVector*>(settings_->at(kOverlay))->values();
        return overlay.empty() ? find_methods(signature, world, limit)
                               : find_overlaid_methods(overlay, signature, world, limit);
    }

    // Every global that is read gets an entry, so that a later assumption can end what rested on there being none.
    CodeInstance* assumption(Binding* owner) override {
        const Value key[] = {"assumption"_sym, owner};
        const std::lock_guard lock(world_lock);
        if (CodeInstance* known = cached(key, kLastWorld)) return known;
        auto* entry = make<CodeInstance>();
        entry->owner = this->owner();
        entry->return_type = core.any_type;
        entry->max_world = kLastWorld;
        remember(key, entry);
        return entry;
    }

    void finish(Frame& frame) override {
        record_frame(frame);
        OptimizingInterpreter::finish(frame);
    }

protected:
    void transform_optimized(const CodeInstance* code, ssa::Function& function) override {
        if (settings_->at(kOptimizedHook) == core.nothing) return;
        Value given = ssa::compact(function);
        Value returned = call_hook(kOptimizedHook, code, given);
        if (returned != given) function = ssa::CompactFunction(returned).expand();
    }

    Value transform_cached(const CodeInstance* code, Value inferred) override {
        if (settings_->at(kCachedHook) == core.nothing) return inferred;
        Value returned = call_hook(kCachedHook, code, inferred != nullptr ? inferred : core.nothing);
        return is<Box>(returned) ? returned : inferred;
    }

private:
    explicit CustomInterpreter(SimpleVector* settings)
        : OptimizingInterpreter(parameters_in(settings), expect<List>(settings->at(kCache), "Compiler"),
                                settings->at(kCache)),
          settings_(settings) {}

    Value call_hook(Setting hook, const CodeInstance* code, Value argument) const {
        return apply_latest({settings_->at(hook), const_cast<CodeInstance*>(code), argument});
    }

    SimpleVector* settings_;
};

}  // namespace

JULIET_NATIVE(Value, juliet_inference_cache, ()) { return make_hash_set(); }

// The results for the methods that match `signature`, or for `method` alone unless it is `nothing`.
JULIET_NATIVE(Value, juliet_infer, (Value settings, Value signature, Value method)) {
    CustomInterpreter interpreter(settings);
    const World world = latest_world();
    MethodMatches found;
    if (auto* only = as<Method>(method)) {
        gc::Vector<Value> environment;
        Value overlap = intersect(signature, only->signature, environment);
        if (overlap != core.bottom) found.matches.push_back({only, overlap, make_svec(environment), false});
    } else {
        found = interpreter.matching_methods(signature, world, kNoMatchLimit);
    }
    gc::Vector<Value> results;
    for (const MethodMatch& match : found.matches) {
        MethodInstance* instance = specialize(match.method, match.signature, match.static_parameters);
        if (CodeInstance* code = Session(interpreter, world).infer(instance)) results.push_back(code);
    }
    return make_svec(results);
}

JULIET_NATIVE(Value, juliet_infer_call_type, (Value settings, Value signature)) {
    CustomInterpreter interpreter(settings);
    return Session(interpreter, latest_world()).infer_call_type(signature)->return_type;
}

// One result for each instance, of those that still hold.
JULIET_NATIVE(Value, juliet_inference_results, (Value settings)) {
    const CustomInterpreter interpreter(settings);
    const World world = latest_world();
    gc::Vector<Value> current;
    for (CodeInstance* code : interpreter.results()) {
        if (code->instance->method->max_world < world) continue;
        const CodeInstance* best = interpreter.cached(code->instance, world, true);
        if (code == (best != nullptr ? best : interpreter.cached(code->instance, world, false))) {
            current.push_back(code);
        }
    }
    return make_svec(current);
}

// `known` is a type, or a constant in a `Box`.
JULIET_NATIVE(void, juliet_assume_global, (Value settings, Value module, Value name, Value known)) {
    CustomInterpreter interpreter(settings);
    Binding* named = binding_of(expect<Module>(module, "assume!"), expect<Symbol>(name, "assume!"));
    Binding* owner = resolve_binding(named, latest_world()).owner;
    const Lattice element = is<Box>(known) ? Lattice::exactly(as<Box>(known)->contents) : Lattice::of(known);
    const std::lock_guard lock(world_lock);
    invalidate(interpreter.assumption(owner), 0);
    CodeInstance* entry = interpreter.assumption(owner);
    gc::store(entry, entry->return_detail, element.encoded());
}

// What it returns, and whether that is a constant that needs no code.
JULIET_NATIVE(Value, juliet_result_value, (Value result)) {
    const auto* code = expect<CodeInstance>(result, "Compiler");
    return make_svec({exported(result_of(code)), box_bool(has_flag(code, kConstantResult))});
}

}  // namespace juliet
