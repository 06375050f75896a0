#include "builtins/clause_linker/builder.hpp"

#include <algorithm>

#include "builtins/clause_linker/image_linkage.hpp"

namespace clause {
namespace {

using Modules = std::map<std::string, ChosenModule>;

/// Lays arrays out, one after another, as a data segment.
class DataWriter {
  public:
    explicit DataWriter(std::uint32_t address) : start(address) {}

    template <class Item, class Items>
    ImageArray<Item> add(const Items &items) {
        static_assert(std::has_unique_object_representations_v<std::remove_const_t<Item>>);
        const std::span<const Item> all(items);
        bytes.resize((bytes.size() + alignof(Item) - 1) / alignof(Item) * alignof(Item));
        const auto address = std::uint32_t(start + bytes.size());
        bytes.add({reinterpret_cast<const std::uint8_t *>(all.data()), all.size_bytes()});
        return {address, std::uint32_t(all.size())};
    }

    const std::uint32_t start;
    wasm::Bytes bytes;
};

void for_each_instruction(Modules &modules, auto visit) {
    for (auto &[name, module] : modules) {
        for (auto &[function, chosen] : module.functions) {
            for (const Instruction &instruction : chosen.decoded.instructions) {
                visit(instruction, std::span(chosen.decoded.operands)
                                       .subspan(instruction.first_source, instruction.source_count));
            }
        }
    }
}

/// Calls `visit` with each operand that holds an atom which is not fixed.
void for_each_atom(Modules &modules, auto visit) {
    for_each_instruction(modules, [&](const Instruction &instruction, std::span<Operand> sources) {
        const bool has_cases = instruction.opcode == Opcode::select;
        for (Operand &source : sources) {
            const bool is_term = source.is_constant() || (has_cases && source.kind == Operand::Kind::number);
            if (is_term && source.term().is_atom() &&
                Atom(source.term()).index() >= std::size(atom_table::kFixed))
                visit(source);
        }
    });
}

void sort_cases(const Instruction &instruction, std::span<Operand> sources) {
    if (instruction.opcode != Opcode::select) return;
    std::vector<std::pair<std::int64_t, Word>> cases;
    for (std::size_t index = 1; index < sources.size(); index += 2)
        cases.emplace_back(sources[index].value, sources[index + 1].value);
    std::ranges::sort(cases);
    for (std::size_t index = 0; index < cases.size(); ++index)
        std::tie(sources[1 + 2 * index].value, sources[2 + 2 * index].value) = cases[index];
}

/// Gives the atoms of the code the indexes that they will have when it runs, and lists their texts.
std::vector<std::string_view> renumber_atoms(Modules &modules) {
    std::vector<std::string_view> texts;
    for_each_atom(modules, [&](const Operand &atom) { texts.push_back(Atom(atom.term()).text()); });
    std::ranges::sort(texts);
    texts.erase(std::ranges::unique(texts).begin(), texts.end());
    for_each_atom(modules, [&](Operand &atom) {
        const std::size_t place = std::ranges::lower_bound(texts, Atom(atom.term()).text()) - texts.begin();
        atom.value = Atom::from_index(std::size(atom_table::kFixed) + place).word();
    });
    for_each_instruction(modules, sort_cases);
    return texts;
}

void write_atoms(std::span<const std::string_view> atoms, DataWriter &data, Image &image) {
    std::string texts;
    std::vector<std::uint16_t> sizes;
    for (const std::string_view atom : atoms) {
        texts += atom;
        sizes.push_back(atom.size());
    }
    image.atom_texts = data.add<const char>(texts);
    image.atom_sizes = data.add<const std::uint16_t>(sizes);
}

ImageArray<const ImageFunction> write_functions(std::span<const ImageLinkage::Compiled> functions,
                                                DataWriter &data) {
    std::vector<ImageFunction> records;
    for (const auto &[record, symbols] : functions)
        records.emplace_back(record).symbols = data.add<const Symbol>(symbols);
    return data.add<const ImageFunction>(records);
}

/// Nothing if one is missing.
std::optional<std::vector<wasm::Callee>> find_callees(const wasm::Appender &program, std::uint32_t address) {
    std::vector<wasm::Callee> callees;
    for (; callees.size() < runtime_functions().size(); address += sizeof(std::uint32_t)) {
        const std::optional<wasm::Callee> callee = program.function_in(program.read<std::uint32_t>(address));
        if (!callee) return std::nullopt;
        callees.push_back(*callee);
    }
    return callees;
}

}  // namespace

std::expected<std::vector<std::uint8_t>, const char *> build_program(std::span<const std::uint8_t> runtime,
                                                                     std::span<const std::uint8_t> archive,
                                                                     std::span<const Atom> own_modules) {
    using Description = RuntimeDescription<std::uint32_t>;
    std::optional<wasm::Appender> program = wasm::Appender::open(runtime);
    const auto described_at = program ? program->exported_address(kDescriptionExport) : std::nullopt;
    if (!program || !described_at)
        return std::unexpected("the runtime is damaged, or is no bare runtime of Clause");
    const auto description = program->read<Description>(*described_at);
    auto callees = find_callees(*program, description.functions);
    if (description.version != Description::kVersion || !callees)
        return std::unexpected("the runtime is of another release of Clause");
    const std::optional<Archive> library = Archive::open(archive);
    if (!library) return std::unexpected("the library archive is damaged");

    Modules modules = choose_functions(*library, own_modules);
    const std::vector<std::string_view> atoms = renumber_atoms(modules);
    std::vector<const ChosenModule *> by_md5;
    for (const auto &[name, module] : modules) by_md5.push_back(&module);
    std::ranges::sort(by_md5, {}, [](const ChosenModule *chosen) { return chosen->module->md5; });

    ImageLinkage linkage(*program, description, std::move(*callees));
    std::vector<std::vector<ImageLinkage::Compiled>> compiled;
    compiled.reserve(by_md5.size());
    for (const ChosenModule *module : by_md5) compiled.push_back(linkage.compile(*module, compiled.size()));

    DataWriter data(linkage.memory_end());
    Image image{};
    std::vector<ImageModule> records;
    records.reserve(by_md5.size());
    for (std::size_t index = 0; index < by_md5.size(); ++index)
        records.push_back({by_md5[index]->module->md5, write_functions(compiled[index], data), 0});
    image.modules = data.add<ImageModule>(records);
    write_atoms(atoms, data, image);
    image.archive = data.add<const std::uint8_t>(archive);
    program->add_data(data.start, data.bytes);
    program->add_data(description.image, {reinterpret_cast<const std::uint8_t *>(&image), sizeof image});
    return program->finish();
}

}  // namespace clause
