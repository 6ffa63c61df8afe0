// Printing any value without the library's help.
#include <charconv>

#include "runtime/ast.h"
#include "runtime/method.h"
#include "runtime/types.h"

namespace juliet {
namespace {

class Describer {
public:
    std::string text;

    void value(Value item) {
        if (item == nullptr) {
            text += "#undef";
        } else if (depth_ >= kDeepest || text.size() > kLongest) {
            text += "…";
        } else {
            ++depth_;
            if (!type(item) && !scalar(item)) composite(item);
            --depth_;
        }
    }

private:
    static constexpr int kDeepest = 12;
    static constexpr size_t kLongest = 4000;
    static constexpr int64_t kMostElements = 20;

    void list(const char* open, Values items, const char* close) {
        text += open;
        for (size_t i = 0; i < items.size(); ++i) {
            if (i > 0) text += ", ";
            value(items[i]);
        }
        text += close;
    }

    void bounds(const TypeVar* var) {
        if (var->lower != core.bottom) {
            value(var->lower);
            text += "<:";
        }
        text += var->name->view();
        if (var->upper != core.any_type) {
            text += "<:";
            value(var->upper);
        }
    }

    bool type(Value item) {
        const auto* body = as<DataType>(unwrap_union_all(item));
        if (item == core.bottom) {
            text += "Union{}";
        } else if (body != nullptr && body->name->wrapper == item) {
            const bool is_function = body->name->singleton_name != body->name->name && body->instance != nullptr;
            text += is_function ? "typeof(" + std::string(body->name->singleton_name->view()) + ")"
                                : std::string(body->name->name->view());
        } else if (const auto* data = as<DataType>(item)) {
            text += data->name->name->view();
            list("{", data->parameters->values(), "}");
        } else if (const auto* pair = as<UnionType>(item)) {
            const Value members[] = {pair->a, pair->b};
            list("Union{", members, "}");
        } else if (const auto* all = as<UnionAll>(item)) {
            value(all->body);
            text += " where ";
            bounds(all->var);
        } else if (const auto* var = as<TypeVar>(item)) {
            text += var->name->view();
        } else if (const auto* vararg = as<Vararg>(item)) {
            const Value parameters[] = {vararg_element(vararg), vararg->count};
            list("Vararg{", Values(parameters, vararg->count != nullptr ? 2 : 1), "}");
        } else {
            return false;
        }
        return true;
    }

    bool scalar(Value item) {
        const DataType* type = type_of(item);
        if (type == core.int64_type) {
            text += std::to_string(unbox<int64_t>(item));
        } else if (type == core.bool_type) {
            text += unbox<bool>(item) ? "true" : "false";
        } else if (type == core.float64_type) {
            char digits[32];
            text.append(digits, std::to_chars(digits, digits + sizeof(digits), unbox<double>(item)).ptr);
        } else if (type->name->is_primitive) {
            text.append(type->name->name->view()).append("(0x");
            for (size_t i = type->layout->size; i-- > 0;) {
                const auto byte = *bytes_at<uint8_t>(item, i);
                text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
            }
            text += ")";
        } else if (item == core.nothing) {
            text += "nothing";
        } else if (const auto* symbol = as<Symbol>(item)) {
            text.append(":").append(symbol->view());
        } else if (const auto* string = as<String>(item)) {
            text.append("\"").append(string->view()).append("\"");
        } else if (type->instance == item && type->name->singleton_name != type->name->name) {
            text += type->name->singleton_name->view();
        } else {
            return false;
        }
        return true;
    }

    void elements(MemoryRef first, int64_t count) {
        gc::Vector<Value> items;
        for (int64_t i = 0; i < count && i < kMostElements; ++i) {
            items.push_back(get_element(memory_ref_at(first.memory, memory_index(first) + i)));
        }
        list("[", items, count > kMostElements ? ", …]" : "]");
    }

    void composite(Value item) {
        DataType* type = type_of(item);
        if (auto* module = as<Module>(item)) {
            if (module->parent != module) text += describe(module->parent) + ".";
            text += module->name->view();
        } else if (const auto* binding = as<Binding>(item)) {
            text += describe(binding->module) + "." + binding->name->c_str();
        } else if (const auto* vector = as<SimpleVector>(item)) {
            list("svec(", vector->values(), ")");
        } else if (const auto* expr = as<Expr>(item)) {
            text.append("Expr(:").append(expr->head->view());
            list(expr->size() == 0 ? "" : ", ", expr->values(), ")");
        } else if (const auto* method = as<Method>(item)) {
            text += "Method for " + describe(method->signature);
        } else if (const auto* instance = as<MethodInstance>(item)) {
            text += "MethodInstance for " + describe(instance->signature);
        } else if (type->name == core.memory_name) {
            elements(memory_ref_at(static_cast<Memory*>(item), 0), static_cast<Memory*>(item)->length);
        } else if (type->name == core.array_name && type->parameter(1) == box_int(1)) {
            elements(static_cast<Array*>(item)->ref, static_cast<Array*>(item)->length);
        } else if (is<CodeInfo>(item) || is<CodeInstance>(item) || is<TypeName>(item)) {
            text += "<" + describe(type) + ">";
        } else {
            if (!is_tuple(item)) value(type);
            gc::Vector<Value> fields;
            for (size_t i = 0; i < field_count(item); ++i) fields.push_back(get_field(item, i));
            list("(", fields, ")");
        }
    }

    int depth_ = 0;
};

}  // namespace

std::string describe(Value value) {
    Describer describer;
    describer.value(value);
    return describer.text;
}

}  // namespace juliet
