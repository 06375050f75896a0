#include "builtins/clause_linker/image_linkage.hpp"

#include <algorithm>
#include <utility>

#include "core/compiler/function_compiler.hpp"
#include "core/image/precompiled.hpp"
#include "core/interpreter/op.hpp"

namespace clause {

using namespace wasm;

namespace {

const Symbol kItself(Symbol::Kind::function, 0);

bool has_resume(const ChosenFunction &function) {
    return function.resumes && function.decoded.resume_count != 0;
}

std::uint32_t index_in_module(const Function &function) {
    return &function - function.owner->functions.data();
}

}  // namespace

ImageLinkage::ImageLinkage(Appender &program, const RuntimeDescription<std::uint32_t> &runtime,
                           std::vector<Callee> callees)
    : Linkage(runtime.layout.with_machine_at(runtime.machine), false),
      program_(program),
      image_address_(runtime.image),
      callees_(std::move(callees)),
      next_address_(program.memory_end()) {}

std::vector<ImageLinkage::Compiled> ImageLinkage::compile(const ChosenModule &module, std::uint32_t number) {
    module_number_ = number;
    members_.clear();
    std::uint32_t index = program_.definitions.count();
    for (const auto &[function, chosen] : module.functions) {
        members_[function] = {index};
        index += 1 + int(has_resume(chosen)) + int(FunctionCompiler::needs_closure_entry(*function));
    }
    for (const auto &[function, chosen] : module.functions) {
        for (const Instruction &instruction : chosen.decoded.instructions) {
            const auto callee = members_.find(instruction.callee);
            if (callee != members_.end() && callee->first != function)
                callee->second.is_called_directly = true;
        }
    }
    std::vector<Compiled> compiled;
    compiled.reserve(module.functions.size());
    for (const auto &[function, chosen] : module.functions) compiled.push_back(compile(chosen));
    return compiled;
}

ImageLinkage::Compiled ImageLinkage::compile(const ChosenFunction &function) {
    const DecodedFunction &decoded = function.decoded;
    expects_floats_ = function.expects_floats;
    const std::size_t lookups =
        std::ranges::count(decoded.instructions, Opcode::map_get, &Instruction::opcode);
    const std::uint32_t hints = std::exchange(next_address_, next_address_ + (lookups + 7) / 8 * 8);
    symbol_places_.clear();
    address_of(kItself);

    const auto variant = [&](Variant which) {
        next_hint_ = hints;
        return define(FunctionCompiler(*this, decoded, which).compile());
    };
    ImageFunction record{};
    record.index = index_in_module(*decoded.function);
    record.fingerprint = fingerprint_of(decoded);
    record.entry = variant(Variant::entry);
    if (has_resume(function)) record.resume = variant(Variant::resume);
    if (FunctionCompiler::needs_closure_entry(*decoded.function))
        record.closure = define(FunctionCompiler::compile_closure_entry(*this, *decoded.function));
    record.values = {next_address_, std::uint32_t(symbols_.size())};
    next_address_ += symbols_.size() * sizeof(Word);
    return {record, std::exchange(symbols_, {})};
}

std::uint32_t ImageLinkage::define(Code code) {
    program_.definitions.add({}, signature_of(call_unlinked), std::move(code));
    return program_.first_slot() + program_.definitions.count() - 1;
}

std::uint32_t ImageLinkage::address_of(Symbol symbol) {
    const auto [place, is_new] = symbol_places_.try_emplace(symbol.code(), symbols_.size());
    if (is_new) symbols_.push_back(symbol);
    return next_address_ + place->second * sizeof(Word);
}

/// Any other call comes through the function's entry, and so after it has been linked.
void ImageLinkage::begin_entry(Code &code, const DecodedFunction &decoded) {
    if (!members_[decoded.function].is_called_directly) return;
    push(code, decoded, kItself);
    code.op(i32_eqz).if_(Hint::unlikely);
    code.i32(0).i32(module_number_).memory(i32_store, image_address_ + offsetof(Image, wanted_module));
    code.i32(0)
        .i32(index_in_module(*decoded.function))
        .memory(i32_store, image_address_ + offsetof(Image, wanted_function));
    for (std::uint32_t index = 0; index < FunctionCompiler::kParameters; ++index) code.get({index});
    code.call(callees_.front(), true).end();
}

void ImageLinkage::push(Code &code, const DecodedFunction & /*decoded*/, Symbol symbol) {
    code.i32(0).memory(symbol.is_term() ? i64_load : i32_load, address_of(symbol));
}

void ImageLinkage::call(Code &code, const DecodedFunction &decoded, Symbol symbol) {
    push(code, decoded, symbol);
    code.call_indirect(index_of(signature_of(BuiltinFunction())), false);
}

Callee ImageLinkage::runtime_function(AnyFunction function, const Signature & /*signature*/) {
    const std::size_t index = std::ranges::find(runtime_functions(), function) - runtime_functions().begin();
    if (index == callees_.size()) panic("compiled code calls a function that kRuntimeFunctions lacks");
    return callees_[index];
}

std::optional<Callee> ImageLinkage::compiled_function(const Callable &callee) {
    const auto member = members_.find(&callee);
    if (member == members_.end()) return std::nullopt;
    return Callee{false, member->second.index};
}

std::uint32_t ImageLinkage::index_of(const Signature &signature) {
    return program_.definitions.index_of(signature);
}

std::uint8_t ImageLinkage::hint(const DecodedFunction & /*decoded*/, std::size_t /*index*/) {
    return expects_floats_ ? kSawFloat : 0;
}

std::uint64_t ImageLinkage::hint_address(const DecodedFunction & /*decoded*/, std::size_t /*index*/) {
    return next_hint_++;
}

}  // namespace clause
