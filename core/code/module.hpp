// One loaded version of a module. Its functions stay as bytes until they are first called.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/code/function.hpp"
#include "core/code/value_type.hpp"

namespace clause {

class LiteralArea;
class NifLibrary;

struct SourceLocation {
    std::uint32_t file;  ///< An index into Module::files.
    std::uint32_t line;  ///< 0 if unknown.
};

struct Module {
    Module();
    Module(const Module &) = delete;
    Module &operator=(const Module &) = delete;
    ~Module();

    Atom name = "undefined"_atom;
    std::array<std::uint8_t, 16> md5{};
    bool is_preloaded = false;
    /// How many there were when it was loaded. A function must be decoded the same way each time.
    std::uint32_t accelerator_families = 0;
    /// The chunks Attr and CInf, in the external format; empty if they were stripped.
    std::vector<std::uint8_t> attributes;
    std::vector<std::uint8_t> compile_info;

    std::vector<std::uint8_t> code;  ///< The instructions of the Code chunk, without its header.
    std::uint32_t label_count = 0;
    std::vector<Term> atoms;  ///< As operands number them: [] comes first.
    std::vector<Export *> imports;
    std::vector<Lambda *> lambdas;
    std::vector<std::uint8_t> strings;
    std::vector<ValueType> types;
    std::vector<SourceLocation> locations;  ///< By the operand of `line`; the first is unknown.
    std::vector<std::string> files;         ///< UTF-8.

    /// In `literal_area`: those of the LitT chunk, then the integers of the code that are not small.
    std::span<const Term> literals;
    std::unique_ptr<LiteralArea> literal_area;
    /// Where in `code` each of those integers stands, ascending.
    std::vector<std::uint32_t> big_integer_offsets;

    /// In `literal_area` too: the native records that it declares (RecordDeclaration, core/term/record.hpp).
    std::span<const Term> records;

    std::unique_ptr<Function[]> function_storage;
    std::span<Function> functions;  ///< In the order of the code, so by ascending label.
    std::vector<Function *> exports;
    Function *on_load = nullptr;
    NifLibrary *nif_library = nullptr;  ///< Counted, until the module is purged.

    /// Null if no function starts at `label`.
    Function *function_at(std::uint32_t label) const;
};

/// Whether its body has yet to be fetched, so that it cannot be decoded. See
/// wasm_glue/web/assets/outlines.hpp.
inline bool is_absent(const Function &function) {
    return kIsWasm && function.builtin == nullptr && function.code_start == function.code_end;
}

}  // namespace clause
