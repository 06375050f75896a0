// The interpreter's ways into compiled code.
#pragma once

#include "core/code/function.hpp"

namespace clause {

class Context;
namespace ops {
struct Resume;
}

/// Whether code is compiled at run time.
bool has_compiler();

/// These count one use, compile if that makes it hot, and tell whether there is compiled code now.
bool warm_entry(Function &function);
bool warm_resume(Function &function);

/// For a function that is being destroyed, as all of its module are.
void forget_heat(const Function &function);

/// These run compiled code for as long as it leads to more, and give the op to go on with.
const Op *run_compiled_entry(Context &context, Function &function);
const Op *run_compiled_resume(Context &context, const ops::Resume &point);

}  // namespace clause
