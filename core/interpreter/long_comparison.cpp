#include "core/interpreter/long_comparison.hpp"

#include <algorithm>

#include "core/code/register_use.hpp"
#include "core/interpreter/function_code.hpp"
#include "core/interpreter/transfer.hpp"
#include "core/term/pausable_compare.hpp"

namespace clause {
namespace {

/// Clears the registers that the collector would read although they hold no terms.
ComparisonSite make_collectable(Context &context, const Op *op) {
    const auto [decoded, index] = decode_comparison(op);
    const RegisterSet live = live_x_registers(decoded)[index];
    const RegisterSet unwritten = unwritten_y_registers(decoded)[index];
    ComparisonSite site{.is_known = true};
    for (unsigned reg = 0; reg < kXRegisters; ++reg) {
        if (live[reg]) site.live = reg + 1;
        if (!live[reg]) machine.x[reg] = Term::nil();
        if (unwritten[reg]) context.stack.top[reg] = Term::nil();
    }
    for (const Instruction &instruction : decoded.instructions) {
        if (instruction.opcode == Opcode::reserve_heap)
            site.heap_words = std::max<std::uint32_t>(site.heap_words, instruction.number);
    }
    return site;
}

}  // namespace

const Op *pause_comparison(Context &context, const Op *site) {
    ComparisonSite &paused = paused_comparison_site();
    if (!paused.is_known) paused = make_collectable(context, site);
    return Transfer::safepoint(context, site, paused.live);
}

}  // namespace clause
