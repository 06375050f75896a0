#include "core/interpreter/function_code.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/image/precompiled.hpp"
#include "core/interpreter/compiled_entry.hpp"
#include "core/support/target.hpp"

namespace clause {
namespace {

Mutex code_mutex;

std::map<const void *, const Function *> &functions_by_address() {
    static auto *const functions = new std::map<const void *, const Function *>;
    return *functions;
}

/// Stack traces keep asking for the same few addresses.
struct Found {
    const void *address;
    const Function *function;
};
std::array<Found, 61> lately_found;

/// A builtin's function is a tail call of it.
DecodedFunction builtin_body(Function &function) {
    return DecodedFunction::of(
        function, {.opcode = Opcode::call_builtin, .number = function.arity, .blamed = function.builtin});
}

}  // namespace

void prepare(Function &function) {
    const Lock lock(code_mutex);
    if (function.entry.load() != nullptr) return;
    DecodedFunction decoded = function.builtin != nullptr ? builtin_body(function) : decode(function);
    auto *code = new FunctionCode;
    const ImageFunction *precompiled = kIsWasm ? claim_precompiled(decoded) : nullptr;
    const bool may_be_compiled = has_compiler() && function.builtin == nullptr;
    code->has_enter_op = may_be_compiled || precompiled != nullptr;
    code->has_resume_ops = may_be_compiled || (precompiled != nullptr && precompiled->resume != 0);
    const std::uint32_t entry = emit_ops(decoded, *code);
    if (!code->has_enter_op) code->offsets = std::vector<std::uint32_t>();
    functions_by_address().emplace(code->units.data(), &function);
    code->former = std::exchange(function.decoded, code);
    if (precompiled != nullptr) link_precompiled(*precompiled, decoded);
    function.entry.store(code->op_at(entry));
}

void replace_with_builtin(Function &stub, const BuiltinEntry &builtin) {
    stub.builtin = &builtin;
    stub.entry.store(nullptr);
    prepare(stub);
}

Function::~Function() {
    if (decoded == nullptr) return;
    forget_heat(*this);
    const Lock lock(code_mutex);
    if (kIsWasm) release_precompiled(owner);
    lately_found = {};
    while (decoded != nullptr) {
        functions_by_address().erase(decoded->units.data());
        delete std::exchange(decoded, decoded->former);
    }
}

const Function *function_containing(const void *address) {
    const Lock lock(code_mutex);
    Found &found = lately_found[std::uintptr_t(address) % lately_found.size()];
    if (found.address == address) return found.function;
    const auto after = functions_by_address().upper_bound(address);
    if (after == functions_by_address().begin()) return nullptr;
    const auto [start, function] = *std::prev(after);
    const FunctionCode *code =
        start == function->decoded->units.data() ? function->decoded : function->decoded->former;
    if (address >= std::to_address(code->units.end())) return nullptr;
    found = {address, function};
    return function;
}

DecodedComparison decode_comparison(const Op *op) {
    Function &function = *function_containing(op)->target;
    const FunctionCode &code = function.builtin == nullptr ? *function.decoded : *function.decoded->former;
    DecodedComparison found{decode(function), 0};
    FunctionCode twin;
    twin.has_enter_op = code.has_enter_op;
    twin.has_resume_ops = code.has_resume_ops;
    emit_ops(found.function, twin);
    while (found.function.instructions[found.index].opcode != Opcode::compare ||
           code.op_at(twin.offsets[found.index]) != op)
        ++found.index;
    return found;
}

std::uint32_t location_at(const Function &function, const void *address) {
    const FunctionCode &code = *function.decoded;
    const std::size_t offset = static_cast<const std::uint32_t *>(address) - code.units.data();
    const auto after = std::ranges::upper_bound(code.lines, offset, {}, &FunctionCode::Line::offset);
    return after == code.lines.begin() ? 0 : std::prev(after)->location;
}

}  // namespace clause
