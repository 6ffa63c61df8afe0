// The small language between surface syntax and lowered code.
//
// Desugaring builds a tree of `Node`s, `resolve_scopes` replaces its names by variables and globals,
// `analyze_variables` finds which reads are safe and which variables need a box, and `linearize` emits the code.
// No node is shared. A `Tree` owns them all, in memory that the collector scans.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "frontend/syntax_forms.h"
#include "runtime/builtins.h"
#include "runtime/code_info.h"
#include "runtime/module.h"

namespace juliet::lowering {

struct Closure;
struct Lambda;
struct Node;
using Nodes = std::vector<Node*>;

enum class VariableKind : uint8_t {
    Local,
    Argument,
    StaticParameter,
    Temporary,  // given its value by one `Bind`, which dominates its reads
};

struct Variable {
    Symbol* name;
    VariableKind kind;
    Lambda* owner = nullptr;
    uint32_t index = 0;           // among the arguments or the static parameters
    uint32_t order = 0;           // counts up as variables come into scope
    uint32_t assignments = 0;     // places in the source, an argument's first value included
    Closure* function = nullptr;  // the local function that methods under this name belong to
    bool is_boxed = false;
    bool may_be_read_unassigned = false;

    // While its function is analyzed. Times count the steps of the walk, from 1.
    uint32_t assigned_since = 0;  // 0 unless it is assigned on every path to the current place
    uint32_t first_capture = ~uint32_t{0};
    uint32_t last_assignment = 0;
    uint32_t loop_depth = 0;  // of its scope
};

enum class Kind : uint8_t {
    Constant,   // `value`
    Global,     // `value` is a `Binding`
    Read,       // `variable`; a child, if any, is its declared type
    Bind,       // `variable`, a temporary, stands for the child from here on
    Assign,     // target, value -> the value
    IsDefined,  // target
    Call,       // callee, arguments
    Block,      // -> its last child, or `nothing`
    Line,       // `value` is a `LineNumberNode`
    Scope,      // the child, in `scope`
    If,         // condition, then, else
    Loop,       // repeats the child; `hoisted` runs once before. `value` is set if the loop cannot be jumped into
    Exitable,   // the child, which an `Exit` with the same `number` leaves -> `nothing`
    Exit,
    Return,      // value
    TryCatch,    // body, handler, and perhaps what follows the body if it throws nothing
    TryFinally,  // body, cleanup
    CaughtException,
    Preserve,  // body, then temporaries that stay alive until it is left
    Label,     // `value` is its name
    Goto,
    BoundsCheck,
    SimdLoop,
    LatestWorld,  // does nothing inside a function
    BeginFlag,    // statements get the `StatementFlag` in `number` until the matching `EndFlag`
    ClearFlag,    // the same, but they lose it
    EndFlag,
    Function,    // `definition`; a child, if any, is the target that names it -> the function
    Method,      // defines `lambda`
    CalleeType,  // in a signature, the type of the function that is being defined

    // These are gone once scopes are resolved.
    Name,            // `value` is a symbol
    DeclareLocal,    // target
    DeclareGlobal,   // target; with `number` set, the global is known to exist
    DeclareType,     // target; `value` is the type as surface syntax, since each assignment computes it anew
    DefineConstant,  // target, value; with `number` set, a local target is simply assigned
    RequireLocal,    // target
    IsLocal,         // name -> whether it is a local variable
    Locals,
};

struct Scope {
    bool is_soft;
    std::vector<Variable*> variables;
};

// The methods that one `function` form defines.
struct Definition {
    std::vector<Lambda*> methods;
    bool is_anonymous = false;
    Closure* closure = nullptr;  // of a local function
    bool makes_closure = false;  // the first definition of a local function creates the object
};

struct Node {
    Kind kind;
    bool is_certain = false;  // of a `Read`: the variable is assigned on every path to here
    bool assigns = false;     // some variable is assigned inside
    std::span<Node*> children;
    Value value = nullptr;
    union {
        Variable* variable = nullptr;
        Scope* scope;
        Definition* definition;
        Lambda* lambda;
        Nodes* hoisted;
        uint32_t number;
    };

    [[nodiscard]] Node* child(size_t i) const { return children[i]; }
};

// The variables that the methods of a local function, or one global method, take from the code around them. A local
// function keeps them in its fields. A global method gets them as constants when it is defined.
struct Closure {
    Symbol* name;  // null if anonymous
    Lambda* parent;
    bool is_global;
    Variable* self = nullptr;         // the variable that holds this function and nothing else
    std::vector<Variable*> captures;  // static parameters first
    std::unordered_map<const Variable*, uint32_t> positions;
    uint32_t static_count = 0;
    uint32_t first_later_variable = ~uint32_t{0};  // by `order`: from here on they come into scope after it is made
    Node* type = nullptr;                          // a constant, once the type is made
};

// The code of a method, or top-level code.
struct Lambda {
    static constexpr uint32_t kNoCallee = ~uint32_t{0};

    Symbol* name = nullptr;
    Symbol* file = nullptr;
    int64_t line = 0;
    uint32_t flags = 0;  // `CodeFlag` bits
    uint64_t unspecialized = 0;
    std::vector<Variable*> arguments;
    std::vector<Variable*> static_parameters;
    Scope scope{false, {}};
    Node* body = nullptr;
    bool has_labels = false;
    bool is_wrapper = false;  // it only supplies arguments to another method of the same definition

    // Top-level code runs `signature`, which binds the two vectors, to define the method.
    Node* signature = nullptr;
    Variable* argument_types = nullptr;
    Variable* type_variables = nullptr;
    uint32_t callee_index = kNoCallee;  // the argument that is the function being defined
    Node* generator = nullptr;
    std::vector<Symbol*> keyword_names;

    Lambda* parent = nullptr;
    Closure* closure = nullptr;
    Nodes hoisted;  // top-level code that the body needs to have run: declarations, and methods of local functions
    bool is_hoisted = false;

    [[nodiscard]] bool is_top_level() const { return (flags & kTopLevel) != 0; }
};

class Tree {
public:
    Tree(Module* module, size_t syntax_size);
    ~Tree();
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;

    [[nodiscard]] Module* module() const { return module_; }
    [[nodiscard]] Module* library() const { return library_; }

    Node* node(Kind kind, std::span<Node* const> children);
    Node* node(Kind kind, std::initializer_list<Node*> children = {});
    Node* leaf(Kind kind, Value value);
    Node* numbered(Kind kind, uint32_t number, std::initializer_list<Node*> children = {});

    Node* constant(Value value) { return leaf(Kind::Constant, value); }
    Node* nothing() { return constant(core.nothing); }
    Node* integer(size_t value) { return constant(box_int(static_cast<int64_t>(value))); }
    Node* global(Module* module, Symbol* name) { return leaf(Kind::Global, binding_of(module, name)); }
    Node* library_global(Symbol* name) { return global(library_, name); }
    Node* read(Variable* variable);
    Node* bind(Variable* temporary, Node* value);
    Node* block(std::initializer_list<Node*> statements) { return node(Kind::Block, statements); }
    Node* block(Nodes& statements, Node* last);
    Node* scope(Node* body, bool is_soft);
    Node* branch(Node* condition, Node* then, Node* otherwise) { return node(Kind::If, {condition, then, otherwise}); }
    Node* call(Node* callee, std::span<Node* const> arguments);
    Node* call(BuiltinId id, std::span<Node* const> arguments);
    Node* call(BuiltinId id, std::initializer_list<Node*> arguments);
    Node* call_library(Symbol* name, std::initializer_list<Node*> arguments);
    // `value`, converted unless it has the type already. The value is computed first.
    Node* converted(Node* type, Node* value);

    Variable* variable(Symbol* name, VariableKind kind) { return &variables_.emplace_back(Variable{name, kind}); }
    Variable* temporary() { return variable("#temporary#"_sym, VariableKind::Temporary); }
    Lambda* lambda() { return &lambdas_.emplace_back(); }
    Definition* definition() { return &definitions_.emplace_back(); }
    Closure* closure(Symbol* name, Lambda* parent, bool is_global);
    Nodes* list() { return &lists_.emplace_back(); }
    std::deque<Closure>& closures() { return closures_; }

private:
    void* allocate(size_t bytes);

    Module* module_;
    Module* library_;
    size_t nodes_left_;
    std::vector<void*> chunks_;
    char* cursor_ = nullptr;
    size_t available_ = 0;
    std::deque<Variable> variables_;
    std::deque<Scope> scopes_;
    std::deque<Lambda> lambdas_;
    std::deque<Definition> definitions_;
    std::deque<Closure> closures_;
    std::deque<Nodes> lists_;
};

}  // namespace juliet::lowering
