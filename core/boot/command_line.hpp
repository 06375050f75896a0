// The command line, which is erl's and escript's in one. Only what must be known before boot is acted on
// here: init reads the other flags, and library/clause_script.erl runs the script.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/boot/emulator_flags.hpp"
#include "core/host/environment.hpp"
#include "core/interpreter/tiering.hpp"

namespace clause {

using Words = std::vector<std::string>;

/// Splits ERL_FLAGS or an -args_file as erl does. Both kinds of quotes keep all that is between them;
/// outside of them a backslash keeps the next character, and # starts a comment.
Words split_words(std::string_view text);

/// The words of the "%%!" line, which follows a "#!" line and perhaps a comment. `start` begins a script.
Words emulator_words_of_script(std::string_view start);

class CommandLine {
  public:
    enum class Request : std::uint8_t { run, help, version };

    /// Takes in one source of flags. A flag's values and -extra end with their source.
    void add(Words words);

    /// For a program that `clause build` has made: all of `words` are its own arguments.
    void add_built(std::string name, Words words);

    /// What init:boot/1 is given after the flags that say where OTP is.
    Words init_arguments() const;

    Request request = Request::run;
    std::string error;  ///< The first thing that was wrong, if anything was.
    Tier tier = Tier::adaptive;
    EmulatorFlags emulator;
    /// From +S. Zero or less counts from the number of processors.
    int schedulers = 0;
    int schedulers_online = 0;
    std::optional<std::uint64_t> max_memory;
    std::optional<std::uint64_t> max_atoms;
    std::vector<EnvironmentVariable> environment;
    std::optional<std::string> script;
    bool is_built = false;

  private:
    /// Which of the words after a flag are its values. The first word that is not is the script.
    enum class Values : std::uint8_t { none, until_script, all };

    void read_flag(std::string flag);
    void read_option(std::string_view option);
    void read_emulator_flag(std::string_view flag);
    void read_limit(std::string_view name, std::string_view value, std::uint64_t least,
                    std::optional<std::uint64_t> &limit);
    bool read_scheduler_counts(std::string_view value);
    void check_configuration(const std::string &name);
    void read_arguments_file(const std::string &path);
    std::string take_value_of(std::string_view flag);
    std::string take_word();
    void take_rest(Words &destination);
    bool is_script(std::string_view word) const;
    bool names_program(std::string_view word) const;
    void fail(std::string message);

    Words unread_;  ///< The next word is the last.
    Values values_ = Values::none;
    unsigned files_read_ = 0;
    Words flags_;
    Words final_call_;  ///< -S and all that follows it.
    Words script_arguments_;
    Words extra_;
};

}  // namespace clause
