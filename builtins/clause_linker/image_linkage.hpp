// The linkage of code that is compiled ahead of time. It calls the runtime, and the functions of its own
// module, directly; each function reads all else from values of its own in memory that starts as zeros.
#pragma once

#include <unordered_map>

#include "builtins/clause_linker/selection.hpp"
#include "builtins/clause_linker/wasm_appender.hpp"
#include "core/compiler/linkage.hpp"
#include "core/image/description.hpp"
#include "core/image/format.hpp"

namespace clause {

class ImageLinkage final : public Linkage {
  public:
    struct Compiled {
        ImageFunction record;  ///< But for the address of its symbols.
        std::vector<Symbol> symbols;
    };

    /// `callees` are the runtime's runtime_functions().
    ImageLinkage(wasm::Appender &program, const RuntimeDescription<std::uint32_t> &runtime,
                 std::vector<wasm::Callee> callees);

    /// Adds the code to the program. The module is to be the image's `number`th.
    std::vector<Compiled> compile(const ChosenModule &module, std::uint32_t number);
    /// The end of the memory that the code has been given.
    std::uint32_t memory_end() const { return next_address_; }

  private:
    Compiled compile(const ChosenFunction &function);
    /// Gives its slot.
    std::uint32_t define(wasm::Code code);
    std::uint32_t address_of(Symbol symbol);

    void begin_entry(wasm::Code &code, const DecodedFunction &decoded) override;
    void push(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) override;
    void call(wasm::Code &code, const DecodedFunction &decoded, Symbol symbol) override;
    wasm::Callee runtime_function(AnyFunction function, const wasm::Signature &signature) override;
    std::optional<wasm::Callee> compiled_function(const Callable &callee) override;
    std::uint32_t index_of(const wasm::Signature &signature) override;
    std::uint8_t hint(const DecodedFunction &decoded, std::size_t index) override;
    std::uint64_t hint_address(const DecodedFunction &decoded, std::size_t index) override;

    struct Member {
        std::uint32_t index;
        bool is_called_directly = false;
    };

    wasm::Appender &program_;
    std::uint32_t image_address_;
    std::vector<wasm::Callee> callees_;
    std::uint32_t next_address_;

    // Of the module and the function at hand.
    std::uint32_t module_number_ = 0;
    std::unordered_map<const Callable *, Member> members_;
    bool expects_floats_ = false;
    std::uint32_t next_hint_ = 0;
    std::vector<Symbol> symbols_;
    std::unordered_map<std::uint32_t, std::uint32_t> symbol_places_;
};

}  // namespace clause
