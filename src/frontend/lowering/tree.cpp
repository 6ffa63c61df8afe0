// Building the nodes of desugared code.
#include "frontend/lowering/tree.h"

#include <algorithm>

#include "frontend/limits.h"

namespace juliet::lowering {

Tree::Tree(Module* module, size_t syntax_size)
    : module_(module), library_(top_module(module)), nodes_left_(most_lowered_nodes(syntax_size)) {}

Tree::~Tree() {
    for (void* chunk : chunks_) gc::free_scanned(chunk);
}

void* Tree::allocate(size_t bytes) {
    if (bytes > available_) {
        // Most statements are small, so chunks start small and grow.
        available_ = std::max(bytes, size_t{4096} << std::min<size_t>(chunks_.size(), 8));
        cursor_ = static_cast<char*>(gc::allocate_scanned(available_));
        chunks_.push_back(cursor_);
    }
    void* memory = cursor_;
    cursor_ += bytes;
    available_ -= bytes;
    return memory;
}

Node* Tree::node(Kind kind, std::span<Node* const> children) {
    if (nodes_left_ == 0) {
        throw_syntax_error("expression is too complex: its default arguments or declared types are nested too deeply");
    }
    --nodes_left_;
    auto* result = new (allocate(sizeof(Node) + children.size_bytes())) Node();
    result->kind = kind;
    result->children = {reinterpret_cast<Node**>(result + 1), children.size()};
    std::copy(children.begin(), children.end(), result->children.begin());
    return result;
}

Node* Tree::node(Kind kind, std::initializer_list<Node*> children) {
    return node(kind, std::span(children.begin(), children.size()));
}

Node* Tree::leaf(Kind kind, Value value) {
    Node* result = node(kind);
    result->value = value;
    return result;
}

Node* Tree::numbered(Kind kind, uint32_t number, std::initializer_list<Node*> children) {
    Node* result = node(kind, children);
    result->number = number;
    return result;
}

Node* Tree::read(Variable* variable) {
    Node* result = node(Kind::Read);
    result->variable = variable;
    return result;
}

Node* Tree::bind(Variable* temporary, Node* value) {
    Node* result = node(Kind::Bind, {value});
    result->variable = temporary;
    return result;
}

Node* Tree::block(Nodes& statements, Node* last) {
    if (statements.empty()) return last;
    statements.push_back(last);
    return node(Kind::Block, statements);
}

Node* Tree::scope(Node* body, bool is_soft) {
    Node* result = node(Kind::Scope, {body});
    result->scope = &scopes_.emplace_back(Scope{is_soft, {}});
    return result;
}

Node* Tree::call(Node* callee, std::span<Node* const> arguments) {
    Nodes children;
    children.reserve(arguments.size() + 1);
    children.push_back(callee);
    children.insert(children.end(), arguments.begin(), arguments.end());
    return node(Kind::Call, children);
}

Node* Tree::call(BuiltinId id, std::span<Node* const> arguments) {
    return call(constant(builtin_function(id)), arguments);
}

Node* Tree::call(BuiltinId id, std::initializer_list<Node*> arguments) {
    return call(id, std::span(arguments.begin(), arguments.size()));
}

Node* Tree::call_library(Symbol* name, std::initializer_list<Node*> arguments) {
    return call(library_global(name), std::span(arguments.begin(), arguments.size()));
}

Node* Tree::converted(Node* type, Node* value) {
    Variable* given = temporary();
    Variable* wanted = temporary();
    Node* conversion = call_library("convert"_sym, {read(wanted), read(given)});
    return block({bind(given, value), bind(wanted, type),
                  branch(call(BuiltinId::Isa, {read(given), read(wanted)}), read(given),
                         call(BuiltinId::TypeAssert, {conversion, read(wanted)}))});
}

Closure* Tree::closure(Symbol* name, Lambda* parent, bool is_global) {
    Closure& result = closures_.emplace_back();
    result.name = name;
    result.parent = parent;
    result.is_global = is_global;
    return &result;
}

}  // namespace juliet::lowering
