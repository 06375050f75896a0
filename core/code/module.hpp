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

struct SourceLocation {
    std::uint32_t file;  ///< An index into Module::files.
    std::uint32_t line;  ///< 0 if unknown.
};

struct Module {
    Atom name;
    std::array<std::uint8_t, 16> md5{};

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
    LiteralArea *literal_area = nullptr;
    /// Where in `code` each of those integers stands, ascending.
    std::vector<std::uint32_t> big_integer_offsets;

    std::unique_ptr<Function[]> function_storage;
    std::span<Function> functions;  ///< In the order of the code, so by ascending label.
    Function *on_load = nullptr;

    /// Null if no function starts at `label`.
    Function *function_at(std::uint32_t label) const;
};

}  // namespace clause
