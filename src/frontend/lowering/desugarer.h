// Desugaring: from surface syntax to the nodes of `tree.h`.
//
// Many forms are rewritten as simpler surface syntax first. A value that such a rewrite must compute only once is
// held in a temporary, for which a stand-in expression takes its place.
#pragma once

#include "frontend/lowering/tree.h"

namespace juliet::lowering {

// An argument of a method, as its signature declares it.
struct Parameter {
    Symbol* name = nullptr;  // made up if the source gives none
    Value type = nullptr;
    Value default_value = nullptr;
    Value pattern = nullptr;  // if it is destructured
    bool is_vararg = false;
    bool is_unspecialized = false;
    bool is_callee = false;  // without a type, its type is that of the function being defined
};
using Parameters = gc::Vector<Parameter>;

struct Signature {
    Symbol* name = nullptr;            // as stack traces show it
    Parameters positional;             // the callee first
    Parameters keywords;               // the last may be a vararg
    gc::Vector<Value> type_variables;  // outermost first
    Value return_type = nullptr;
};

struct TypeVariableSyntax {
    Symbol* name;
    Value lower;  // null if there is no such bound
    Value upper;
};

// The struct whose body is being desugared, for `new`.
struct StructContext {
    Symbol* name;
    size_t parameter_count;
    Values field_types;  // null where none is declared
};

// Whether a default, a type or a bound mentions a name. Errs towards yes.
bool mentions(Value expression, const Symbol* name);
// The variables that assigning to `target` assigns.
void collect_assigned_names(Value target, std::vector<Symbol*>& names);
Symbol* unused_name(size_t position);  // for an argument that has none

class Desugarer {
public:
    Desugarer(Tree& tree, Symbol* file, int64_t line) : tree_(tree), file_(file), line_(line) {}

    Node* expression(Value value);
    Lambda* top_level(Value value);
    Lambda* method(Symbol* name, const Parameters& parameters, Values type_variables, Value body, Value return_type);

private:
    struct LoopExits {
        uint32_t leave;
        uint32_t next;
    };
    struct FunctionContext {
        Lambda* lambda = nullptr;
        const LoopExits* loop = nullptr;
        Value return_type = nullptr;  // a stand-in
    };
    // The index expression in which `begin` and `end` have a meaning.
    struct IndexContext {
        Value array;
        Values earlier;  // the indices before this one
        bool is_only;
    };
    struct Argument {
        Node* value;
        bool is_splatted = false;
    };
    using Arguments = std::vector<Argument>;
    using Handler = Node* (Desugarer::*)(Expr*);
    struct Form {
        Handler handler;
        size_t least;  // arguments
        size_t most;
    };

    // expressions.cpp
    static const Form* find_form(const Symbol* head);
    [[noreturn]] void fail(const std::string& message) const;
    void require_top_level(const Expr* expr) const;
    Node* target(Value name);
    Node* name(Symbol* symbol);
    Value stand_in(Node* value, Nodes& prelude);
    Value hold_value(Value value, Nodes& prelude);
    Value hold(Value value, Nodes& prelude);  // leaves names as they are
    Value library(Symbol* name);
    Node* temporary(Expr* expr);
    Node* block(Expr* expr);
    Node* first_argument(Expr* expr);
    Node* ignored(Expr* expr);
    Node* misplaced(Expr* expr);
    Node* marker(Expr* expr);
    Node* statement_flag(Expr* expr);
    Node* meta(Expr* expr);
    Node* builtin_form(Expr* expr);
    Node* module_reference(Expr* expr);
    Node* evaluated_at_top_level(Expr* expr);
    Node* is_defined(Expr* expr);
    Node* preserve(Expr* expr);
    Node* quote(Expr* expr);
    Node* inert(Expr* expr);
    Node* literal_tree(Value tree);
    Node* interpolate(Value quoted, int depth);

    // calls.cpp
    Arguments arguments(Values values);
    Node* apply(Node* callee, const Arguments& arguments);
    Node* apply_library(Symbol* name, Values values);
    Node* call(Expr* expr);
    Node* call_with_keywords(Value callee, Values values);
    Node* named_tuple(Values fields, Value callee);
    Node* plain_named_tuple(Values names, const Nodes& values);
    Node* do_block(Expr* expr);
    Node* operator_call(Expr* expr);
    Node* dot(Expr* expr);
    Node* comparison(Expr* expr);
    Value lazy_broadcast(Value value);  // null unless `value` is a dotted call
    Value fused(Value value);
    Node* broadcast(Expr* expr);

    // foreign_calls.cpp
    Node* foreign_call(Expr* expr);
    Node* foreign_function(Expr* expr);

    // collections.cpp
    Node* tuple(Expr* expr);
    Node* string(Expr* expr);
    Node* vector(Expr* expr);
    Node* index_bound(Symbol* which);
    Arguments indices(Value array, Values values, Nodes& prelude);
    Node* indexing(Expr* expr);
    Node* concatenation(Expr* expr);
    Node* concatenate_rows(Value element_type, Values rows);
    Node* concatenate_dimensions(Value element_type, Values parts);
    void check_elements(Expr* expr) const;
    Value generator_call(Expr* expr, bool flattens, std::vector<Symbol*> outer_names);
    Node* generator(Expr* expr);
    Node* comprehension_loop(Value element_type, Value body, Expr* range);
    Node* comprehension(Expr* expr);

    // assignments.cpp
    Node* assignment(Expr* expr);
    Node* assign_expression(Value place, Value value, bool is_constant);
    Node* assign(Value place, Node* value, bool is_constant = false);
    Node* assign_index(Expr* place, Node* value);
    Node* destructure(Expr* places, Node* value, bool is_constant);
    Node* destructure_properties(const Expr* places, Node* value, bool is_constant);
    Value hold_place(Value place, Nodes& prelude);
    Node* update(Expr* expr, std::string_view operation);
    Node* broadcast_assignment(Expr* expr);
    Node* declaration(Expr* expr);
    void declare(Kind kind, Value declared, Nodes& statements);
    void declare_locals(Value place, Nodes& statements);
    Node* constant_declaration(Expr* expr);

    // control_flow.cpp
    Node* conditional(Expr* expr);
    Node* short_circuit(Expr* expr);
    Node* chain(const Nodes& operands, bool is_and);
    Node* let(Expr* expr);
    Node* let_bindings(Values bindings, Value body);
    Node* loop_body(Value body, uint32_t leave);
    Node* count_pass(Node* pass, Value body);  // this and the next are in line_counting.cpp
    Node* count_jump_back(Node* pass, Value body, Value collection, uint32_t leave);
    Node* while_loop(Expr* expr);
    Node* for_loop(Expr* expr);
    Node* iteration(Values ranges, size_t position, Value body, uint32_t leave);
    Node* loop_exit(Expr* expr);
    Node* return_value(Value value);
    Node* return_statement(Expr* expr);
    Node* try_statement(Expr* expr);
    Node* try_finally(Expr* expr);
    Node* label(Expr* expr);

    // signatures.cpp
    Parameter parameter(Value syntax, size_t position);
    void read_parameters(Values values, Signature& signature);
    Value unwrap_signature(Value syntax, Signature& signature);
    void check_names(const Signature& signature) const;
    TypeVariableSyntax type_variable(Value syntax) const;
    gc::Vector<Value> used_type_variables(Values type_variables, const Parameters& parameters) const;
    Node* with_type_variables(Values type_variables, Node* body);
    Node* type_variable_vector(Values type_variables);
    void describe_signature(Lambda* lambda, const Parameters& parameters, Values type_variables);

    // functions.cpp
    Node* function(Expr* expr);
    Node* arrow(Expr* expr);
    Node* macro(Expr* expr);
    Node* define(Value name, Signature& signature, Value body, bool is_anonymous);
    Lambda* add_body_method(Definition* definition, Symbol* name, const Parameters& parameters,
                            const Signature& signature, Value body);
    void add_forwarder(Definition* definition, const Signature& signature, const Parameters& parameters, Value body,
                       const Lambda* model);
    void add_optional_methods(Definition* definition, const Signature& signature, const Parameters& parameters,
                              const Lambda* model);
    void add_keyword_methods(Definition* definition, const Signature& signature, Value body);
    Value keyword_value(const Parameter& keyword, const Signature& signature);

    // type_definitions.cpp
    Node* where(Expr* expr);
    Node* curly(Expr* expr);
    Node* type_assertion(Expr* expr);
    struct TypeHead;
    TypeHead type_head(Value syntax) const;
    Node* define_type(const TypeHead& head, BuiltinId maker, Nodes details, Values field_types);
    Node* abstract_type(Expr* expr);
    Node* struct_type(Expr* expr);
    void default_constructors(const TypeHead& head, Values names, Values types, Nodes& statements);
    Node* new_object(Value callee, Values values);

    Tree& tree_;
    Symbol* file_;
    int64_t line_;
    bool has_seen_line_ = false;
    FunctionContext function_;
    bool reads_underscores_ = false;  // in the signature of a method that has `where _`
    const IndexContext* index_ = nullptr;
    const StructContext* struct_ = nullptr;
    bool in_constructor_ = false;  // the innermost method of the struct is called on the very type to make
    std::vector<Variable*> stand_ins_;
    uint32_t exit_count_ = 0;
};

// Gives a variable another value until the end of a scope.
template <class T>
class Override {
public:
    Override(T& place, T value) : place_(place), saved_(place) { place = value; }
    ~Override() { place_ = saved_; }
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;

private:
    T& place_;
    T saved_;
};

// Surface syntax for a call, whose arguments may be added to later.
Expr* call_syntax(Value callee, std::initializer_list<Value> arguments = {});
inline Expr* call_syntax(BuiltinId id, std::initializer_list<Value> arguments = {}) {
    return call_syntax(builtin_function(id), arguments);
}
inline Value core_syntax(Symbol* name) { return make_global_ref(core.core_module, name); }
void append(const Expr* expr, Values values);

}  // namespace juliet::lowering
