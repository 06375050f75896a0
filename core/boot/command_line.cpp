#include "core/boot/command_line.hpp"

#include <algorithm>

#include "core/host/mounts.hpp"
#include "core/support/text.hpp"

namespace clause {
namespace {

constexpr std::string_view kSpace = " \t\r\n\v\f";
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// Stops files that name each other.
constexpr unsigned kMostArgumentFiles = 100;
constexpr std::uint64_t kLeastMemory = 32 << 20;
constexpr std::uint64_t kLeastAtoms = 8192;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), word) != choices.end();
}

/// Removes the start of `text` up to and with the first `end`, and gives it without.
std::string_view take_until(std::string_view &text, char end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(taken.size() + 1, text.size()));
    return taken;
}

bool has_script_suffix(std::string_view word) {
    return word.ends_with(".erl") || word.ends_with(".beam") || word.ends_with(".escript");
}

void append(Words &words, const Words &more) { words.insert(words.end(), more.begin(), more.end()); }

/// As in "4", or "4:2" of which the first counts. Zero, or nothing before the colon, leaves `count` as it is.
bool read_thread_count(std::string_view value, unsigned &count) {
    constexpr unsigned kMost = 1024;
    if (value.starts_with(':')) return true;
    unsigned asked = 0;
    if (!read_number(take_until(value, ':'), asked) || asked > kMost) return false;
    if (asked != 0) count = asked;
    return true;
}

bool is_number(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit<char>); }

/// Whether erl has a flag that starts as `name` does.
bool is_emulator_flag(std::string_view name) {
    return !name.empty() && std::string_view("aABcCdDefhiIJKlLMnpPQrRsStTvVWz").contains(name[0]);
}

/// Whether an emulator flag is followed by its value, as in "+S 1", and not "+S1" or "+Bd".
bool has_separate_value(std::string_view name) {
    if (name.find_first_of("0123456789") != std::string_view::npos) return false;
    if (name.starts_with('B') || name.starts_with("fn")) return false;
    return !is_one_of(name, {"d", "l", "L", "r", "v", "V", "We", "Wi", "Ww"});
}

}  // namespace

Words split_words(std::string_view text) {
    Words words;
    bool is_in_word = false;
    while (!text.empty()) {
        const char character = text.front();
        text.remove_prefix(1);
        if (character == '#') take_until(text, '\n');
        if (character == '#' || kSpace.contains(character)) {
            is_in_word = false;
            continue;
        }
        if (!is_in_word) words.emplace_back();
        is_in_word = true;
        if (character == '"' || character == '\'') {
            words.back() += take_until(text, character);
        } else if (character == '\\' && !text.empty()) {
            words.back() += text.front();
            text.remove_prefix(1);
        } else {
            words.back() += character;
        }
    }
    return words;
}

Words emulator_words_of_script(std::string_view start) {
    constexpr std::string_view kMark = "%%!";
    take_prefix(start, kByteOrderMark);
    if (!take_until(start, '\n').starts_with("#!")) return {};
    if (!start.starts_with(kMark)) take_until(start, '\n');
    if (!take_prefix(start, kMark)) return {};
    // Unlike erl, escript knows no quotes.
    const std::vector<std::string_view> words = split(start.substr(0, start.find_first_of("\r\n")), ' ');
    return {words.begin(), words.end()};
}

void CommandLine::add(Words words) {
    unread_.assign(words.rbegin(), words.rend());
    values_ = Values::none;
    while (!unread_.empty() && error.empty()) {
        std::string word = take_word();
        if (is_script(word)) {
            script = std::move(word);
            if (emulator.interrupt == Interrupt::opens_menu) emulator.interrupt = Interrupt::ends_program;
            take_rest(script_arguments_);
        } else if (word.starts_with('+')) {
            read_emulator_flag(word);
        } else if (word.starts_with("--") && word != "--") {
            read_option(word);
        } else if (word.starts_with('-')) {
            read_flag(std::move(word));
        } else {
            if (!flags_.empty() && flags_.back() == "-config") check_configuration(word);
            flags_.push_back(std::move(word));
        }
    }
    if (!flags_.empty() && flags_.back() != "--") flags_.emplace_back("--");
}

void CommandLine::add_built(std::string name, Words words) {
    is_built = true;
    script = std::move(name);
    script_arguments_ = std::move(words);
    emulator.interrupt = Interrupt::ends_program;
}

bool CommandLine::is_script(std::string_view word) const {
    if (script || values_ == Values::all) return false;
    if (word == "-") return true;
    if (word.starts_with('-') || word.starts_with('+')) return false;
    return values_ == Values::none || has_script_suffix(word) || names_program(word);
}

/// As the last word of "-pa ebin shop" does, if there is no directory of that name, and no script follows.
bool CommandLine::names_program(std::string_view word) const {
    const auto exists = [](const std::string &path) {
        const Location location = locate(path);
        FileStatus status{};
        return location.files->status(location.path.c_str(), Links::follow, status) == HostError::none;
    };
    return !flags_.back().starts_with('-') && !word.contains('/') && !exists(std::string(word)) &&
           !exists(std::string(word) + ".config") && std::ranges::none_of(unread_, has_script_suffix);
}

void CommandLine::read_flag(std::string flag) {
    values_ = Values::none;
    if (flag == "-extra") {
        take_rest(extra_);
    } else if (flag == "-S") {
        final_call_ = {flag};
        take_rest(final_call_);
    } else if (flag == "-env") {
        environment.push_back({take_value_of(flag), take_value_of(flag)});
    } else if (flag == "-args_file") {
        read_arguments_file(take_value_of(flag));
    } else if (flag == "-version") {
        request = Request::version;
    } else if (flag == "-h") {
        request = Request::help;
    } else if (flag == "-name" || flag == "-sname") {
        fail(flag + " needs distribution, which Clause does not have");
    } else if (flag == "-noshell") {
        flags_.push_back(flag);
    } else if (flag == "-noinput") {
        append(flags_, {"-noshell", flag});
    } else if (flag == "-eval") {
        append(flags_, {flag, take_value_of(flag)});
    } else {
        values_ = is_one_of(flag, {"-pa", "-pz", "-config"}) ? Values::until_script : Values::all;
        flags_.push_back(std::move(flag));
    }
}

void CommandLine::read_option(std::string_view option) {
    values_ = Values::none;
    if (option == "--help") {
        request = Request::help;
    } else if (option == "--version") {
        request = Request::version;
    } else if (option == "--gc-stress") {
        emulator.stresses_collector = true;
    } else if (option == "--no-accelerators") {
        emulator.uses_accelerators = false;
    } else if (std::string_view value = option; take_until(value, '=') == "--max-memory") {
        read_limit("--max-memory", value, kLeastMemory, max_memory);
    } else if (option.substr(0, option.find('=')) == "--max-atoms") {
        read_limit("--max-atoms", value, kLeastAtoms, max_atoms);
    } else if (option == "--tier=interpreter") {
        tier = Tier::interpreter;
    } else if (option == "--tier=adaptive") {
        tier = Tier::adaptive;
    } else if (option == "--tier=compiled") {
        tier = Tier::compiled;
    } else if (option == "--tier=counting") {
        tier = Tier::counting;
    } else if (option.starts_with("--tier")) {
        fail(std::string(option) + ": give --tier=interpreter, --tier=adaptive or --tier=compiled");
    } else {
        fail("unknown option " + std::string(option));
    }
}

// The flags that are not acted on tune parts of BEAM that Clause does not have.
void CommandLine::read_emulator_flag(std::string_view flag) {
    const std::string_view name = flag.substr(1);
    if (!is_emulator_flag(name)) return fail("unknown flag " + std::string(flag));
    const bool is_separate = has_separate_value(name);
    const std::string value = is_separate ? take_value_of(flag) : std::string(name.substr(1));
    const auto refuse_unless = [&](bool is_valid) {
        if (!is_valid)
            fail("bad value for " + std::string(is_separate ? flag : flag.substr(0, 2)) + ": " + value);
    };
    if (name == "V") {
        request = Request::version;
    } else if (name.starts_with("fn")) {
        emulator.has_latin1_names = name == "fnl";
    } else if (name.starts_with('B')) {
        refuse_unless(is_one_of(value, {"", "c", "d", "i"}));
        emulator.interrupt = value == "c"   ? Interrupt::reaches_shell
                             : value == "i" ? Interrupt::is_ignored
                                            : Interrupt::ends_program;
    } else if (name.starts_with('t')) {
        read_limit("+t", value, kLeastAtoms, max_atoms);
    } else if (is_one_of(name, {"a", "R", "T", "hms", "hmbs", "hmax", "hpds", "zdbbl"})) {
        refuse_unless(is_number(value));
    } else if (name == "P" || name == "Q") {
        refuse_unless(value == "legacy" || is_number(value));
    } else if (name == "pc") {
        refuse_unless(is_one_of(value, {"latin1", "unicode"}));
        emulator.prints_unicode = value == "unicode";
    } else if (name.starts_with('W')) {
        refuse_unless(is_one_of(value, {"e", "w", "i"}));
        emulator.warning_level = WarningLevel(std::string_view("ewi").find(value));
    } else if (name.starts_with('A')) {
        refuse_unless(read_thread_count(value, emulator.async_threads));
    } else if (name.starts_with("SDio")) {
        refuse_unless(read_thread_count(is_separate ? value : name.substr(4), emulator.dirty_io_threads));
    } else if (name.starts_with("SDcpu")) {
        refuse_unless(read_thread_count(is_separate ? value : name.substr(5), emulator.dirty_cpu_threads));
    } else if (name == "S" || (name.starts_with('S') && std::string_view("0123456789:-").contains(name[1]))) {
        refuse_unless(read_scheduler_counts(value));
    }
}

/// As in "100000", "512M" or "2g".
void CommandLine::read_limit(std::string_view name, std::string_view value, std::uint64_t least,
                             std::optional<std::uint64_t> &limit) {
    constexpr std::string_view kUnits = "kKmMgG";
    const std::size_t unit = value.empty() ? kUnits.npos : kUnits.find(value.back());
    const int shift = unit == kUnits.npos ? 0 : 10 * int(unit / 2 + 1);
    std::uint64_t count = 0;
    const bool is_count = read_number(value.substr(0, value.size() - int(shift != 0)), count);
    limit = std::min(count, UINT64_MAX >> shift) << shift;
    if (is_count && *limit >= least) return;
    fail("bad value for " + std::string(name) + ": " + std::string(value) + "; give a number of at least " +
         std::to_string(least) + ", which may end in K, M or G");
}

/// As in "4", "4:2" or ":2".
bool CommandLine::read_scheduler_counts(std::string_view value) {
    constexpr int kMost = 1024;
    const auto read_count = [](std::string_view text, int &count) {
        return read_number(text, count) && count <= kMost;
    };
    if (!value.contains(':')) return read_count(value, schedulers);
    const std::string_view total = take_until(value, ':');
    return (total.empty() || read_count(total, schedulers)) && read_count(value, schedulers_online) &&
           (schedulers <= 0 || schedulers_online <= schedulers);
}

/// The kernel would call the mark an illegal character.
void CommandLine::check_configuration(const std::string &name) {
    const std::string path = name.ends_with(".config") ? name : name + ".config";
    std::string start;
    (void)read_regular_file(path, start, kByteOrderMark.size());
    if (start == kByteOrderMark || start.contains('\xFF'))
        fail(path + " starts with a byte order mark; save it as UTF-8 without one");
}

void CommandLine::read_arguments_file(const std::string &path) {
    std::string text;
    const HostError outcome = read_regular_file(path, text);
    if (outcome != HostError::none) fail("cannot read the -args_file " + path + ": " + name_of(outcome));
    if (++files_read_ > kMostArgumentFiles) fail("the -args_file " + path + " includes itself");
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    if (text.contains('\0')) fail("the -args_file " + path + " is not UTF-8");
    const Words words = split_words(text);
    unread_.insert(unread_.end(), words.rbegin(), words.rend());
}

std::string CommandLine::take_value_of(std::string_view flag) {
    if (!unread_.empty()) return take_word();
    fail(std::string(flag) + " needs a value");
    return {};
}

std::string CommandLine::take_word() {
    std::string word = std::move(unread_.back());
    unread_.pop_back();
    return word;
}

void CommandLine::take_rest(Words &destination) {
    while (!unread_.empty()) destination.push_back(take_word());
}

void CommandLine::fail(std::string message) {
    if (error.empty()) error = std::move(message);
}

Words CommandLine::init_arguments() const {
    Words arguments;
    if (script) {
        arguments = {"-noshell", "-boot", "$ROOT/no_dot_erlang"};
    } else if (emulator.stresses_collector) {
        arguments = {"-s", "clause_script", "begin_program", "--"};
    }
    append(arguments, flags_);
    if (script) {
        append(arguments, is_built ? Words{"-s", "clause_application", "start_built"}
                                   : Words{"-s", "clause_script", "start"});
        append(arguments, {"-extra", *script});
        append(arguments, script_arguments_);
    } else if (!final_call_.empty()) {
        // init would take a bare "--" for the end of the call.
        for (const std::string &word : final_call_) arguments.push_back(word == "--" ? "\\--" : word);
    } else if (!extra_.empty()) {
        arguments.emplace_back("-extra");
    }
    append(arguments, extra_);
    return arguments;
}

}  // namespace clause
