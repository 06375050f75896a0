#include "core/code/code_scan.hpp"

#include <algorithm>

#include "core/builtin/registry.hpp"
#include "core/code/beam_opcodes.hpp"
#include "core/code/compact_integer.hpp"
#include "core/code/module.hpp"
#include "core/interpreter/machine.hpp"

namespace clause {
namespace {

struct FunctionHeader {
    Atom name;
    std::uint8_t arity;
    std::uint32_t code_start;
    std::uint32_t first_label;
    std::uint32_t entry_label = 0;
    bool has_body = false;
    bool is_nif_stub = false;
    bool is_on_load = false;
};

class Scan {
  public:
    Scan(Module &module, Heap &arena, const std::vector<Term> &literals)
        : module_(module),
          arena_(arena),
          reader_(module, 0, module.code.size(), literals, make_big_integer, this) {}

    /// Gives what is wrong, or null.
    const char *run(bool is_sealed) {
        may_be_outline_ = kIsWasm && is_sealed;
        for (std::uint32_t start = 0; reader_.next(); start = reader_.offset()) {
            if (reader_.opcode == BeamOpcode::int_code_end) return finish(start);
            if (const char *problem = visit(start)) return problem;
            if (is_sealed && reader_.skip_plain_instructions()) {
                is_after_label_ = false;
                if (!headers_.empty()) headers_.back().has_body = true;
            }
        }
        return reader_.problem != nullptr ? reader_.problem : "no end of the code";
    }

    std::uint32_t offset() const { return reader_.offset(); }
    std::vector<Term> big_integers;

  private:
    static Term make_big_integer(void *owner, const Compact &integer, std::uint32_t offset) {
        auto &scan = *static_cast<Scan *>(owner);
        scan.module_.big_integer_offsets.push_back(offset);
        return scan.big_integers.emplace_back(integer_of(scan.arena_, integer));
    }

    const char *visit(std::uint32_t start) {
        using enum BeamOpcode;
        const auto &operands = reader_.operands;
        switch (reader_.opcode) {
            case label:
                ++last_label_;
                if (is_absent_so_far() && operands[0].value > last_label_) last_label_ = operands[0].value;
                if (operands[0].value != last_label_ || last_label_ >= module_.label_count)
                    return "labels out of order";
                label_start_ = start;
                is_after_label_ = true;
                if (!headers_.empty() && headers_.back().entry_label == 0)
                    headers_.back().entry_label = last_label_;
                return nullptr;
            case line:
                return nullptr;
            case func_info:
                if (!is_after_label_ || !operands[1].term().is_atom() || operands[2].value > kMaxArity ||
                    !reader_.is_followed_by(label) ||
                    (!headers_.empty() && headers_.back().entry_label == last_label_)) {
                    return "a bad function header";
                }
                headers_.push_back(
                    {Atom(operands[1].term()), std::uint8_t(operands[2].value), label_start_, last_label_});
                break;
            case call:
            case call_last:
            case call_only:
                called_labels_.push_back(operands[1].value);
                break;
            default:
                break;
        }
        is_after_label_ = false;
        if (headers_.empty()) return "code outside a function";
        headers_.back().has_body |= reader_.opcode != func_info;
        headers_.back().is_nif_stub |= reader_.opcode == nif_start;
        headers_.back().is_on_load |= reader_.opcode == on_load;
        return nullptr;
    }

    /// An absent function takes its other labels with it.
    bool is_absent_so_far() const {
        return may_be_outline_ && !headers_.empty() && headers_.back().entry_label != 0 &&
               !headers_.back().has_body;
    }

    /// A module that loads NIFs without declaring any lets its library replace whichever it likes.
    bool are_all_replaceable() const {
        const auto is_load_nif = [](const Export *import) {
            return import->name == "load_nif"_atom && import->module == "erlang"_atom;
        };
        return std::ranges::none_of(headers_, &FunctionHeader::is_nif_stub) &&
               std::ranges::any_of(module_.imports, is_load_nif);
    }

    const char *finish(std::uint32_t code_end) {
        module_.label_count = last_label_ + 1;
        module_.function_storage = std::make_unique<Function[]>(headers_.size());
        module_.functions = {module_.function_storage.get(), headers_.size()};
        const bool is_replaceable = are_all_replaceable();
        std::vector<bool> is_entry(module_.label_count);
        for (std::size_t index = 0; index < headers_.size(); ++index) {
            const FunctionHeader &header = headers_[index];
            Function &function = module_.functions[index];
            function.module = module_.name;
            function.name = header.name;
            function.arity = header.arity;
            function.owner = &module_;
            function.builtin = find_builtin(module_.name, header.name, header.arity);
            function.code_start = header.code_start;
            function.code_end = index + 1 < headers_.size() ? headers_[index + 1].code_start : code_end;
            if (may_be_outline_ && !header.has_body) function.code_end = function.code_start;
            function.first_label = header.first_label;
            function.entry_label = header.entry_label;
            function.is_nif_stub = header.is_nif_stub || is_replaceable;
            if (header.is_on_load) module_.on_load = &function;
            is_entry[header.entry_label] = true;
        }
        const auto is_function = [&](std::uint32_t label) {
            return label < is_entry.size() && is_entry[label];
        };
        return std::ranges::all_of(called_labels_, is_function) ? nullptr
                                                                : "a call of a label that starts no function";
    }

    Module &module_;
    Heap &arena_;
    InstructionReader reader_;
    std::vector<FunctionHeader> headers_;
    std::vector<std::uint32_t> called_labels_;
    std::uint32_t last_label_ = 0;
    std::uint32_t label_start_ = 0;
    bool is_after_label_ = false;
    bool may_be_outline_ = false;
};

}  // namespace

std::string scan_code(Module &module, Heap &arena, std::vector<Term> &literals, bool is_sealed) {
    Scan scan(module, arena, literals);
    if (const char *problem = scan.run(is_sealed)) {
        return std::string("the Code chunk has ") + problem + " near byte " + std::to_string(scan.offset());
    }
    literals.insert(literals.end(), scan.big_integers.begin(), scan.big_integers.end());
    return {};
}

}  // namespace clause
