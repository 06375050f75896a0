// The list of builtin tables.
#pragma once

#include <span>

#include "core/builtin/registry.hpp"
#include "core/code/accelerator.hpp"

namespace clause {

/// Each folder of builtins names its families' tables in its tables.cpp.
using BuiltinFamilies = std::span<BuiltinTable (*const)()>;

BuiltinFamilies asn1_families();
BuiltinFamilies binary_families();
BuiltinFamilies code_families();
BuiltinFamilies control_families();
BuiltinFamilies ets_families();
BuiltinFamilies io_families();
BuiltinFamilies number_families();
BuiltinFamilies port_families();
BuiltinFamilies process_families();
BuiltinFamilies re_families();
BuiltinFamilies system_families();
BuiltinFamilies term_families();
BuiltinFamilies zlib_families();

AcceleratorFamilies boot_accelerator_families();

/// The extensions, which a runtime may lack or load later: see cmake/extensions.cmake.
AcceleratorFamilies accelerators_families();
BuiltinFamilies clause_linker_families();
BuiltinFamilies crypto_families();
BuiltinFamilies zstd_families();

void register_families(BuiltinFamilies families);

/// Call once, before any module is loaded.
void register_all_builtins();

}  // namespace clause
