// Method instances: a method for one signature.
#include <algorithm>
#include <mutex>
#include <set>

#include "runtime/code_info.h"
#include "runtime/errors.h"
#include "runtime/method.h"
#include "runtime/object.h"
#include "runtime/types.h"

namespace juliet {
namespace {

// Longer lists of trailing arguments share one instance, which bounds recursion that makes them grow.
constexpr size_t kMostSpecializedVarargs = 12;

bool is_unspecialized(const Method* method, size_t argument) {
    return argument < 64 && ((method->source->unspecialized >> argument) & 1) != 0;
}

// `signature`, without what the method does not want to be specialized on.
Value widen_signature(const Method* method, Value signature) {
    const auto* given = as<DataType>(signature);
    const size_t fixed = method->argument_count - (method->is_vararg ? 1 : 0);
    if (given == nullptr || method->generator != nullptr || given->parameters->size() < fixed) return signature;
    const Values actual = given->parameters->values();
    const bool is_long = actual.size() > fixed + kMostSpecializedVarargs;
    if (method->source->unspecialized == 0 && !is_long) return signature;

    const Values declared = static_cast<DataType*>(unwrap_union_all(method->signature))->parameters->values();
    gc::Vector<Value> types(actual.begin(), actual.end());
    for (size_t i = 1; i < fixed; ++i) {
        if (is_unspecialized(method, i) && !is<Vararg>(types[i]) && !has_free_type_vars(declared[i])) {
            types[i] = declared[i];
        }
    }
    const auto* rest = as<Vararg>(declared.back());
    if (rest != nullptr && rest->count == nullptr && (is_long || is_unspecialized(method, fixed))) {
        const Values trailing = actual.subspan(fixed);
        const bool alike = is_long && !is_unspecialized(method, fixed) &&
                           std::all_of(trailing.begin(), trailing.end(), [&](Value t) { return t == trailing[0]; });
        Value element = alike ? trailing[0] : vararg_element(rest);
        if (!has_free_type_vars(element)) {
            // One trailing argument stays if it determines a static parameter.
            types.resize(fixed + (alike ? 1 : 0));
            types.push_back(make_vararg(element, nullptr));
        }
    }
    return make_tuple_type(types);
}

// Stops a generator that needs its own result. Waiting for the stack to overflow would take exponential time, as
// inference and then the call itself try the generator at each level.
class GeneratorRun {
public:
    explicit GeneratorRun(const MethodInstance* instance) : key_(current_task(), instance) {
        std::unique_lock lock(running().mutex);
        if (running().keys.count(key_) < kMostNested) {
            running().keys.insert(key_);
            return;
        }
        lock.unlock();
        throw_error("the generator of `" + std::string(instance->method->name->view()) + "` needs its own result");
    }
    ~GeneratorRun() {
        const std::lock_guard lock(running().mutex);
        running().keys.erase(running().keys.find(key_));
    }
    GeneratorRun(const GeneratorRun&) = delete;
    GeneratorRun& operator=(const GeneratorRun&) = delete;

private:
    using Key = std::pair<const TaskState*, const MethodInstance*>;
    struct Running {
        std::mutex mutex;  // held only around operations that neither allocate objects nor poll
        std::multiset<Key> keys;
    };

    // Compiling a generator's helper may infer a call that it never makes.
    static constexpr size_t kMostNested = 4;

    static Running& running() {
        static auto* const instance = new Running;
        return *instance;
    }

    const Key key_;
};

Value run_generator(const MethodInstance* instance) {
    const GeneratorRun run(instance);
    const Method* method = instance->method;
    const Values types = static_cast<DataType*>(unwrap_union_all(instance->signature))->parameters->values();
    const size_t fixed = method->argument_count - (method->is_vararg ? 1 : 0);
    gc::Vector<Value> call{method->generator};
    call.insert(call.end(), instance->static_parameters->begin(), instance->static_parameters->end());
    call.insert(call.end(), types.begin(), types.begin() + static_cast<ptrdiff_t>(fixed));
    if (method->is_vararg) call.push_back(make_tuple(types.subspan(fixed)));
    TaskState* task = current_task();
    const WorldScope world(task, latest_world());
    return apply(task, Values(call));
}

}  // namespace

MethodInstance* specialize(Method* method, Value signature, SimpleVector* static_parameters) {
    const uint64_t hash = type_hash(signature);
    const auto find = [&]() -> MethodInstance* {
        if (method->specializations == nullptr) return nullptr;
        return hash_set_find<MethodInstance>(method->specializations, hash,
                                             [&](MethodInstance* item) { return egal(item->signature, signature); });
    };
    if (MethodInstance* instance = find()) return instance;

    const std::lock_guard guard(world_lock);
    if (MethodInstance* instance = find()) return instance;
    if (method->specializations == nullptr) gc::store(method, method->specializations, make_hash_set());
    auto* instance = make<MethodInstance>();
    instance->method = method;
    instance->signature = signature;
    instance->static_parameters = static_parameters;
    instance->source = method->generator == nullptr ? method->source : nullptr;
    hash_set_insert(method->specializations, instance,
                    [](Value item) { return type_hash(static_cast<MethodInstance*>(item)->signature); });
    return instance;
}

MethodInstance* specialize_for_dispatch(Method* method, Value signature, SimpleVector* static_parameters) {
    return specialize(method, widen_signature(method, signature), static_parameters);
}

CodeInfo* source_of(MethodInstance* instance) {
    if (CodeInfo* source = __atomic_load_n(&instance->source, __ATOMIC_ACQUIRE)) return source;
    CodeInfo* source = engine.lower_generated(instance->method, run_generator(instance));
    const std::lock_guard guard(world_lock);
    if (instance->source == nullptr) gc::store(instance, instance->source, source);
    return instance->source;
}

}  // namespace juliet
