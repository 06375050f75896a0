#include "core/code/loader.hpp"

#include <zlib.h>

#include "core/code/accelerator.hpp"
#include "core/code/beam_file.hpp"
#include "core/code/code_scan.hpp"
#include "core/code/compact_integer.hpp"
#include "core/code/module_table.hpp"
#include "core/code/prepared_ahead.hpp"
#include "core/external/compression.hpp"
#include "core/external/external.hpp"
#include "core/interpreter/machine.hpp"
#include "core/memory/heap.hpp"
#include "core/memory/literal_area.hpp"
#include "core/term/record.hpp"
#include "core/term/utf8.hpp"

namespace clause {
namespace {

/// A count of items that take at least `item_bytes` each, so that a damaged one reserves no memory.
std::uint32_t checked_count(CompactReader &reader, std::uint32_t count, std::size_t item_bytes) {
    if (count > reader.remaining() / item_bytes) reader.fail();
    return reader.failed() ? 0 : count;
}

std::uint32_t read_count(CompactReader &reader, std::size_t item_bytes) {
    return checked_count(reader, reader.u32(), item_bytes);
}

unsigned read_arity(CompactReader &reader) {
    const std::uint32_t arity = reader.u32();
    if (arity > kMaxArity) reader.fail();
    return std::uint8_t(arity);
}

std::vector<std::uint8_t> read_rest(CompactReader &reader) {
    const std::span<const std::uint8_t> rest = reader.bytes(reader.remaining());
    return {rest.begin(), rest.end()};
}

/// Version 3 has no bit for native records, so its flags are one bit lower. Version 2 has besides a bit
/// for match contexts, just above that for bitstrings, into which it is folded.
ValueType read_type(CompactReader &reader, std::uint32_t version) {
    using enum ValueType::Bit;
    const int kinds = version < 4 ? 12 : 13;
    auto word = unsigned(reader.number(2));
    if (version == 2) word = (word & (kAtom | kBitstring)) | (word >> 2 << 1);
    const unsigned flags = word >> kinds;
    ValueType type{.bits = std::uint16_t(word & ((1U << kinds) - 1))};
    if ((flags & 1) != 0) type.min = std::int64_t(reader.number(8));
    if ((flags & 2) != 0) type.max = std::int64_t(reader.number(8));
    if ((flags & 4) != 0) reader.byte();  // The unit of a bitstring.
    // Such code can still be handed a record wherever it has not ruled out the opaque types.
    constexpr unsigned kOpaque = kFun | kPid | kPort | kReference;
    if (version < 4 && (type.bits & kOpaque) == kOpaque) type.bits |= kRecord;
    if (type.bits == 0 || type.min > type.max) reader.fail();
    return type;
}

/// Each read_ function takes one chunk, and fails its reader if that is bad.
class Loader {
  public:
    Loader(const BeamFile &file, Module &module) : file_(file), module_(module) {}

    /// Gives what is wrong, or an empty string.
    std::string load() {
        module_.md5 = file_.md5();
        module_.accelerator_families = accelerator_family_count();
        module_.locations.emplace_back();
        module_.types.emplace_back();
        const bool is_loaded =
            require("AtU8", &Loader::read_atoms) && require("Code", &Loader::read_code) &&
            require("StrT", &Loader::read_strings) && require("ImpT", &Loader::read_imports) &&
            accept("FunT", &Loader::count_lambdas) && accept("LitT", &Loader::read_literals) &&
            accept("Type", &Loader::read_types) && accept("Line", &Loader::read_lines) &&
            accept("Recs", &Loader::read_records) && accept("Attr", &Loader::read_attributes) &&
            accept("CInf", &Loader::read_compile_info) && find_functions() &&
            require("ExpT", &Loader::read_exports) && accept("FunT", &Loader::read_lambdas) &&
            store_literals();
        return is_loaded ? std::string() : error_;
    }

  private:
    using Read = void (Loader::*)(CompactReader &reader);

    bool refuse(std::string error) {
        error_ = std::move(error);
        return false;
    }
    bool accept(std::string_view name, Read read) {
        const std::optional<BeamFile::Chunk> chunk = file_.chunk(name);
        if (!chunk) return true;
        CompactReader reader(*chunk);
        (this->*read)(reader);
        return !reader.failed() || refuse("the " + std::string(name) + " chunk " + problem_);
    }
    bool require(std::string_view name, Read read) {
        return file_.chunk(name) ? accept(name, read)
                                 : refuse("the " + std::string(name) + " chunk is missing");
    }
    /// Only the first problem counts: the others follow from it.
    void check(CompactReader &reader, bool holds, const char *problem) {
        if (holds || reader.failed()) return;
        problem_ = problem;
        reader.fail();
    }

    Atom atom_at(CompactReader &reader, std::uint64_t index) {
        check(reader, index != 0 && index < module_.atoms.size(), "names an atom that does not exist");
        return reader.failed() ? module_.name : Atom(module_.atoms[index]);
    }
    Atom read_atom(CompactReader &reader) { return atom_at(reader, reader.u32()); }

    /// Null after a failure.
    Function *read_function(CompactReader &reader) {
        const Atom name = read_atom(reader);
        const unsigned arity = read_arity(reader);
        Function *function = module_.function_at(reader.u32());
        check(reader, function != nullptr && function->name == name && function->arity == arity,
              "names a function that the code does not have");
        return reader.failed() ? nullptr : function;
    }

    /// Since OTP 28 the count is negative, and lengths are operands rather than bytes.
    void read_atoms(CompactReader &reader) {
        const std::uint32_t stated = reader.u32();
        const bool has_long_atoms = std::int32_t(stated) < 0;
        const std::uint32_t count = checked_count(reader, has_long_atoms ? -stated : stated, 1);
        check(reader, count != 0, "lacks the name of the module");
        module_.atoms.reserve(count + 1);
        module_.atoms.push_back(Term::nil());
        while (module_.atoms.size() <= count) {
            const std::size_t size = has_long_atoms ? reader.next_below(Tag::u, UINT32_MAX) : reader.byte();
            const std::optional<Atom> atom = atom_from_utf8(as_text(reader.bytes(size)));
            check(reader, atom.has_value(), "has an atom that is too long or is not UTF-8");
            if (!atom || reader.failed()) return;
            module_.atoms.push_back(*atom);
        }
        module_.name = atom_at(reader, 1);
        module_.files.push_back(std::string(module_.name.text()) + ".erl");
    }

    void read_code(CompactReader &reader) {
        // OTP 29 asks for at least the opcode of swap, and its own last is 191.
        constexpr std::uint32_t kLeastHighestOpcode = 169;
        constexpr std::uint32_t kHighestOpcode = 191;
        constexpr std::size_t kHeaderBytes = 16;
        const std::uint32_t header_bytes = reader.u32();
        if (header_bytes < kHeaderBytes) reader.fail();
        CompactReader header(reader.bytes(header_bytes));
        check(reader, header.u32() == 0, "is for another instruction set");
        const std::uint32_t highest_opcode = header.u32();
        check(reader, highest_opcode <= kHighestOpcode, "was compiled for a release later than OTP 29");
        check(reader, highest_opcode >= kLeastHighestOpcode, "was compiled for too old a release of OTP");
        module_.label_count = header.u32();
        module_.code = read_rest(reader);
    }

    void read_strings(CompactReader &reader) { module_.strings = read_rest(reader); }
    void read_attributes(CompactReader &reader) { module_.attributes = read_rest(reader); }
    void read_compile_info(CompactReader &reader) { module_.compile_info = read_rest(reader); }

    void read_imports(CompactReader &reader) {
        module_.imports.resize(read_count(reader, 3 * sizeof(std::uint32_t)));
        for (Export *&import : module_.imports) {
            const Atom module = read_atom(reader);
            const Atom name = read_atom(reader);
            import = &export_for(module, name, read_arity(reader));
        }
    }

    void read_exports(CompactReader &reader) {
        module_.exports.resize(read_count(reader, 3 * sizeof(std::uint32_t)));
        for (Function *&function : module_.exports) function = read_function(reader);
    }

    void count_lambdas(CompactReader &reader) {
        module_.lambdas.resize(read_count(reader, BeamFile::kLambdaBytes));
    }

    void read_lambdas(CompactReader &reader) {
        reader.u32();
        for (Lambda *&lambda : module_.lambdas) {
            Function *body = read_function(reader);
            const std::uint32_t index = reader.u32();
            const unsigned captured = read_arity(reader);
            const std::uint32_t old_uniq = reader.u32();
            if (body == nullptr) return;
            check(reader, captured <= body->arity, "has a fun that captures more than its function takes");
            if (reader.failed()) return;
            lambda =
                &lambda_for(module_.name, module_.md5, index, old_uniq, body->arity - captured, captured);
            body->lambda = lambda;
        }
    }

    /// Before OTP 28 the table was compressed, and its size came first.
    void read_literals(CompactReader &reader) {
        uLongf size = reader.u32();
        if (size == 0) return read_literal_table(reader);
        const std::span<const std::uint8_t> packed = reader.bytes(reader.remaining());
        if (size > packed.size() * kBestDeflateRatio) return reader.fail();
        auto *bytes = reinterpret_cast<std::uint8_t *>(arena_.try_allocate(size / sizeof(Word) + 1));
        check(reader, bytes != nullptr && uncompress(bytes, &size, packed.data(), packed.size()) == Z_OK,
              "cannot be decompressed");
        if (reader.failed()) return;
        CompactReader table({bytes, size});
        read_literal_table(table);
        if (table.failed()) reader.fail();
    }

    void read_literal_table(CompactReader &reader) {
        literals_.resize(read_count(reader, sizeof(std::uint32_t)));
        for (Term &literal : literals_) {
            literal = decode_external(arena_, reader.bytes(reader.u32()));
            check(reader, !literal.is_none(), "has a term that cannot be decoded");
        }
    }

    /// Types are only hints, so those of an unknown version are ignored.
    void read_types(CompactReader &reader) {
        const std::uint32_t version = reader.u32();
        if (version < 2 || version > 4) return;
        const std::uint32_t count = read_count(reader, sizeof(std::uint16_t));
        if (count == 0) return;
        module_.types.resize(count);
        for (ValueType &type : module_.types) type = read_type(reader, version);
    }

    /// A line is an integer operand. An atom operand before it switches to the file with that number.
    void read_lines(CompactReader &reader) {
        if (reader.u32() != 0) return;
        reader.bytes(2 * sizeof(std::uint32_t));  // Flags, and the number of line instructions.
        const std::uint32_t line_count = read_count(reader, 1);
        const std::uint32_t file_count = read_count(reader, sizeof(std::uint16_t));
        module_.locations.reserve(line_count + 1);
        for (std::uint32_t file = 0; module_.locations.size() <= line_count && !reader.failed();) {
            const Compact item = reader.next();
            if (item.tag == Tag::i) {
                const bool is_known = item.value >= 0 && item.value < (1 << 24);  // As on OTP.
                module_.locations.push_back({file, is_known ? std::uint32_t(item.value) : 0});
            } else {
                check(reader, item.tag == Tag::a && item.value <= file_count,
                      "names a file that does not exist");
                file = std::uint32_t(item.value);
            }
        }
        while (module_.files.size() <= file_count && !reader.failed()) {
            const std::string_view name = as_text(reader.bytes(reader.number(sizeof(std::uint16_t))));
            check(reader, is_valid_utf8(name), "has a file name that is not UTF-8");
            // Forms without a file attribute have an empty name.
            module_.files.push_back(name.empty() ? module_.files[0] : std::string(name));
        }
    }

    void read_records(CompactReader &reader) {
        check(reader, reader.u32() == 0, "has an unknown version");
        records_.resize(read_count(reader, 1));
        reader.u32();  // The number of fields in all records.
        for (Term &record : records_) record = read_record(reader);
    }

    /// A declaration is coded as an instruction whose operands are the name, whether it is exported, and a
    /// list in which field names and defaults alternate.
    Term read_record(CompactReader &reader) {
        constexpr std::int64_t kExtendedList = 1;
        const auto atom_operand = [&] { return atom_at(reader, reader.next_below(Tag::a, UINT32_MAX)); };
        reader.byte();
        const Atom name = atom_operand();
        const Atom is_exported = atom_operand();
        if (!is_exported.is_boolean() || reader.next_below(Tag::z, UINT32_MAX) != kExtendedList)
            reader.fail();
        const std::uint32_t items = reader.next_below(Tag::u, reader.remaining());
        if (items % 2 != 0) reader.fail();
        std::vector<Term> fields;
        std::vector<Term> defaults;
        while (fields.size() < items / 2 && !reader.failed()) {
            fields.push_back(atom_operand());
            defaults.push_back(read_default(reader));
        }
        if (reader.failed()) return Term::nil();
        const Term definition =
            make_record_definition(arena_, module_.name, name, is_exported.is_true(), fields);
        const Term default_tuple = arena_.make_tuple(defaults);
        check(reader, !definition.is_none() && !default_tuple.is_none(), "is too large");
        return arena_.tuple(definition, default_tuple);
    }

    /// As RecordDeclaration holds it.
    Term read_default(CompactReader &reader) {
        constexpr std::int64_t kExtendedLiteral = 4;
        const Compact operand = reader.next();
        if (operand.tag == Tag::u) return Term::nil();
        Term value = Term::none();
        if (operand.tag == Tag::i) {
            value = integer_of(arena_, operand);
        } else if (operand.tag == Tag::a) {
            value = operand.value == 0 ? Term::nil() : atom_at(reader, operand.value);
        } else if (operand.tag == Tag::z && operand.value == kExtendedLiteral) {
            const std::uint32_t index = reader.next_below(Tag::u, literals_.size());
            if (!reader.failed()) value = literals_[index];
        }
        check(reader, !value.is_none(), "has a default that is not a constant");
        return arena_.cons(value, Term::nil());
    }

    bool find_functions() {
        error_ = scan_code(module_, arena_, literals_, file_.is_sealed());
        if (!error_.empty()) return false;
        return module_.on_load == nullptr || module_.on_load->arity == 0 ||
               refuse("the on_load function takes arguments");
    }

    bool store_literals() {
        const std::size_t literal_count = literals_.size();
        literals_.insert(literals_.end(), records_.begin(), records_.end());
        const Term all = arena_.make_tuple(literals_);
        if (!all.is_none()) module_.literal_area.reset(LiteralArea::create(all));
        if (module_.literal_area == nullptr) return refuse("there is no memory for the literals");
        const std::span<const Term> stored = Tuple(module_.literal_area->term()).elements();
        module_.literals = stored.first(literal_count);
        module_.records = stored.subspan(literal_count);
        return true;
    }

    const BeamFile &file_;
    Module &module_;
    Heap arena_;
    std::vector<Term> literals_;
    std::vector<Term> records_;
    const char *problem_ = "is cut short or damaged";
    std::string error_;
};

}  // namespace

PreparedModule prepare_module(std::span<const std::uint8_t> beam, BeamOrigin origin) {
    constexpr std::size_t kMostBytes = 256 << 20;
    if (beam.size() > kMostBytes) return {nullptr, "it is larger than the limit of 256 MB"};
    const std::optional<BeamFile> file = BeamFile::open(beam);
    if (!file) {
        return {nullptr, as_text(beam).starts_with("FOR1") ? "it is cut short, or its chunks are damaged"
                                                           : "it is not a .beam file"};
    }
    if (std::unique_ptr<Module> ready = kIsWasm ? take_prepared(*file) : nullptr)
        return {std::move(ready), {}};
    auto module = std::make_unique<Module>();
    std::string error = Loader(*file, *module).load();
    if (error.empty() && origin == BeamOrigin::file && !file->is_sealed() && file->belies(module->md5)) {
        error = "its code does not match its checksum: it is damaged";
        if (!file->chunk("FunT")) error += ", or its source sets -vsn to the checksum of other code";
    }
    if (!error.empty()) module.reset();
    return {std::move(module), std::move(error)};
}

std::string load_preloaded(std::span<const std::uint8_t> beam) {
    PreparedModule prepared = prepare_module(beam);
    if (prepared.module == nullptr) return prepared.error;
    prepared.module->is_preloaded = true;
    CodeChange().install(std::move(prepared.module));
    return {};
}

}  // namespace clause
