// Shows Julia code what the compiler makes of a call.
#include "inference/session.h"
#include "optimizer/compile.h"
#include "optimizer/finish.h"
#include "runtime/native.h"

namespace juliet {
namespace {

// Infers afresh, to catch the facts of one frame, which no cache keeps.
class TypeListing : public OptimizingInterpreter {
public:
    TypeListing(MethodInstance* instance, List* cache)
        : OptimizingInterpreter({.speculates = false, .skips_throw_blocks = false}, cache, cache),
          instance_(instance) {}

    void finish(Frame& frame) override {
        if (frame.instance == instance_ && !frame.has_constant_arguments) text = print_types(frame);
        OptimizingInterpreter::finish(frame);
    }

    std::string text;

private:
    MethodInstance* instance_;
};

Value lowered_text(MethodInstance* instance) {
    const auto* signature = as<DataType>(instance->signature);
    if (instance->method->generator != nullptr && (signature == nullptr || !signature->has(kDispatchTuple))) {
        throw_error("cannot show the code of a generated method for abstract argument types");
    }
    return make_string(lowered::print(source_of(instance)));
}

Value describe_code(MethodInstance* instance, CodeInstance* code, Value form, World world) {
    if (code == nullptr) throw_error("cannot infer this method: it is too large, or its generator needs other types");
    if (form == "inferred"_sym) {
        TypeListing listing(instance, make_hash_set());
        Session(listing, world).infer(instance);
        return make_string(listing.text);
    }
    Value constant = constant_result(code);
    return make_string(constant != nullptr ? "Return " + describe(constant) + "\n" : print(optimized_ir(code)));
}

}  // namespace

JULIET_NATIVE(int64_t, juliet_call_effects, (Value signature)) {
    return Session(native_interpreter(), current_task()->world).infer_call_type(signature)->effects;
}

// For each method that may match: its code as text, the type of its result, and the method.
JULIET_NATIVE(Value, juliet_describe_code, (Value signature, Value form)) {
    const World world = current_task()->world;
    gc::Vector<Value> results;
    for (const MethodMatch& match : find_methods(signature, world, kNoMatchLimit).matches) {
        MethodInstance* instance = specialize(match.method, match.signature, match.static_parameters);
        if (form == "lowered"_sym) {
            results.push_back(make_svec({lowered_text(instance), core.any_type, match.method}));
            continue;
        }
        CodeInstance* code = infer_instance(instance, world);
        Value text = describe_code(instance, code, form, world);
        results.push_back(make_svec({text, code->return_type, match.method}));
    }
    return make_svec(results);
}

}  // namespace juliet
