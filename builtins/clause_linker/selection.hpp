// Which functions of an archive are compiled ahead of time: the application's own, what those call in OTP,
// and what hot_functions.txt lists. Engines compile all of a module when they load it, so the rest is
// interpreted.
#pragma once

#include <map>
#include <string>

#include "core/code/instruction.hpp"
#include "core/code/module.hpp"
#include "core/library/archive.hpp"

namespace clause {

struct ChosenFunction {
    DecodedFunction decoded;
    bool resumes = false;
    bool expects_floats = false;
};

struct ChosenModule {
    std::unique_ptr<Module> module;                        ///< No code can reach it.
    std::map<const Function *, ChosenFunction> functions;  ///< So in the order of the code.
};

/// By name. A module that is missing or damaged is passed over: the runtime will say so if it is called.
std::map<std::string, ChosenModule> choose_functions(const Archive &archive,
                                                     std::span<const Atom> own_modules);

}  // namespace clause
