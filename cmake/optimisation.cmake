# How hard each part of the runtime is optimised. In wasm every byte is downloaded, or compiled at each start.

# clause_optimise(FLAG PATTERN...): for the sources of clause_runtime whose paths match. The last call counts.
function(clause_optimise flag)
    list(JOIN ARGN "|" pattern)
    get_property(sources TARGET clause_runtime PROPERTY SOURCES)
    list(FILTER sources INCLUDE REGEX "/(${pattern})")
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS ${flag})
endfunction()

clause_optimise(-O3 core/interpreter/ core/memory/)
if(NOT CLAUSE_TARGET STREQUAL "native")
    clause_optimise(-Os core/code/ core/compiler/ core/interpreter/emit core/port/ builtins/asn1/ builtins/code/funs
        builtins/io/ builtins/port/ "builtins/binary/(http|packets)"
        "builtins/ets/(directory|key_pattern|lifetime|match_spec)" builtins/term/text
        "core/process/(names|tasks)" core/builtin/ "core/term/(phash.cpp|record)"
        "builtins/accelerators/(filename|layout|scanner)")
    clause_optimise(-Oz core/boot/ core/host/ core/library/ core/term/print builtins/system/
        "builtins/code/(loading|module_info|purging|records)" "builtins/ets/(info|match_compiler|trace_forms)"
        "builtins/io/(capabilities|os|terminal|terminfo|file_paths)"
        "builtins/process/(control|flags|identity|info|options)"
        "builtins/port/(driver_loading|info|opening|settings)" "core/port/(loaded_drivers|program_port)"
        "core/code/(beam_file|literal_release|module_table|nif_library)" "core/process/(census|growth|reports|shortage|system_server)"
        builtins/zlib/ "builtins/io/(file.cpp|startup)" builtins/port/ram_file builtins/code/compilation "builtins/term/inspection")
endif()
