%% split_library ARCHIVE BOOT_FUNCTIONS PACK...: splits the library archive into the packs that a page fetches,
%% in the formats of wasm_glue/web/assets. The same input always gives the same bytes.
%% boot.pack comes first. An application that no pack is named after goes into others.pack.
-module(split_library).
-export([main/1]).

%% What booting loads, and then a script that starts a gen_server and prints. With erts and Clause's own modules.
-define(BOOT, "application binary erl_signal_handler error_handler filename gb_trees gen io kernel_refc lists
    logger_backend logger_filters logger_formatter logger_handler_watcher logger_sup maps os prim_tty_sighandler
    proplists queue").
%% More of that, or of what reports a failed fetch. boot.pack has their outlines, and the pack that each list is named
%% for has their fillings.
-define(OUTLINED_NETWORK, "erl_distribution erpc global global_group inet inet_config inet_db inet_parse inet_udp
    net_kernel peer prim_inet rpc").
-define(OUTLINED_SYSTEM, "application_controller application_master beam_lib code code_server edlin edlin_key
    erl_features erl_prim_loader error_logger file_io_server file_server group heart init kernel kernel_config logger
    logger_config logger_h_common logger_olp logger_proxy logger_server logger_simple_h logger_std_h prim_tty
    prim_zip standard_error supervisor_bridge user_drv user_sup zlib").
-define(OUTLINED_LANGUAGE, "epp erl_scan").
-define(OUTLINED_GENERAL, "gb_sets gen_event gen_statem rand").
%% These modules lack only what nothing but these exports leads to. The fillings go into system.pack.
-define(SELDOM_CALLED, #{
    ets => "file2tab from_dets fun2ms i tab2file tabfile_info table test_ms to_dets",
    file => "copy eval path_consult path_eval path_open path_script script sendfile",
    filename => "basedir",
    gen_server => "abcast format_log format_status multi_call system_code_change",
    io_lib => "bformat bfwrite bwrite bwrite_string write_bin write_string_bin",
    io_lib_format => "build_bin fwrite_bin",
    io_lib_pretty => "print_bin",
    proc_lib => "format report_cb",
    supervisor => "check_childspecs code_change format_log format_status",
    unicode => "characters_to_nfc_binary characters_to_nfc_list characters_to_nfd_binary characters_to_nfd_list
        characters_to_nfkc_binary characters_to_nfkc_list characters_to_nfkd_binary characters_to_nfkd_list"
}).
%% What most other programs use, the compiler too.
-define(COMMON, "orddict ordsets sets string unicode_util").
%% What many use, and what reports an error. With the header files of kernel and stdlib.
-define(FREQUENT, "array base64 calendar dict erl_error erl_erts_errors erl_posix_msg erl_stdlib_errors filelib json
    math raw_file_io re sys timer").
%% What reads and evaluates Erlang.
-define(LANGUAGE, "erl_anno erl_bits erl_eval erl_expand_records erl_internal erl_lint erl_parse eval_bits
    otp_internal").
%% The compiler's pack has what a plain compilation loads: these too, and not those.
-define(WITH_COMPILER, "clause_source digraph digraph_utils graph sofs").
-define(RARELY_COMPILING, "beam_disasm beam_doc beam_listing beam_ssa_check beam_ssa_lint beam_ssa_pp cerl_inline
    core_lint core_parse core_pp core_scan rec_env sys_core_fold_lists sys_core_inline sys_core_prepare
    sys_coverage sys_pre_attributes").
-define(FOR_PROJECTS, "clause_application clause_archive clause_build clause_bundle clause_command
    clause_configuration clause_failure clause_home clause_linker clause_make clause_mix clause_project
    clause_settings").
-define(WITH_SYSTEM, "clause_break").
-define(WITH_KERNEL, "clause_socket prim_net prim_socket socket_registry").
%% A block is unpacked at once. Larger ones compress better, which suits packs that are read from end to end.
-define(BLOCK_BYTES, 200_000).
-define(FILLING_BLOCK_BYTES, 60_000).
-define(LARGE_BLOCK_BYTES, 1_500_000).

-spec main([string()]) -> ok.
main([Archive, BootFunctions | Outputs]) ->
    Names = [list_to_atom(filename:basename(Output, ".pack")) || Output <- Outputs],
    Places = places([{boot, ?BOOT}, {common, ?COMMON}, {frequent, ?FREQUENT}, {language, ?LANGUAGE},
                     {compiler, ?WITH_COMPILER}, {others, ?RARELY_COMPILING}, {kernel, ?WITH_KERNEL},
                     {system, ?WITH_SYSTEM}, {others, ?FOR_PROJECTS}]),
    Fillings = places([{network, ?OUTLINED_NETWORK}, {system, ?OUTLINED_SYSTEM}, {general, ?OUTLINED_GENERAL},
                       {language, ?OUTLINED_LANGUAGE},
                       {system, lists:append([atom_to_list(Module) ++ " " || Module := _ <- ?SELDOM_CALLED])}]),
    Kept = read_functions(BootFunctions),
    Place = fun({Path, Contents}) ->
        case maps:find(filename:basename(Path), Fillings) of
            {ok, Pack} ->
                {Outline, Filling} = module_outline:split(Contents, maps:merge(Kept, usually_called(Path, Contents))),
                [{boot, {Path, Outline, byte_size(Contents) - byte_size(Outline)}},
                 {Pack, {<<Path/binary, "+">>, Filling, 0}}];
            error ->
                [{pack_of(Path, Places, Names), {Path, Contents, 0}}]
        end
    end,
    Placed = lists:flatmap(Place, read_archive(Archive)),
    Packs = pack_file:packs([{Name, block_bytes(Name), proplists:get_all_values(Name, Placed)} || Name <- Names]),
    _ = [ok = file:write_file(Output, Pack) || Output <- Outputs && Pack <- Packs],
    ok.

-spec places([{atom(), Modules :: string()}]) -> #{binary() => atom()}.
places(Lists) ->
    #{list_to_binary(Module ++ ".beam") => Pack || {Pack, Modules} <- Lists, Module <- string:lexemes(Modules, " \n")}.

-spec read_functions(file:filename()) -> module_outline:functions().
read_functions(File) ->
    {ok, Text} = file:read_file(File),
    #{{binary_to_atom(Module), Function} => true
      || Line <- string:lexemes(Text, "\n"), [Module | Functions] <- [string:lexemes(Line, " ")],
         Function <- Functions}.

-spec read_archive(file:filename()) -> [{Path :: binary(), Contents :: binary()}].
read_archive(File) ->
    {ok, <<"CLP1", Count:32/little, Records:(Count * 20)/binary, _/binary>> = Archive} = file:read_file(File),
    [{binary_part(Archive, Path, PathSize), inflate(binary_part(Archive, Data, PackedSize), Size)}
     || <<Path:32/little, PathSize:32/little, Data:32/little, PackedSize:32/little, Size:32/little>> <= Records].

-spec inflate(binary(), non_neg_integer()) -> binary().
inflate(Data, Size) when byte_size(Data) =:= Size -> Data;
inflate(Data, _Size) -> zlib:unzip(Data).

-spec pack_of(binary(), #{binary() => atom()}, [atom()]) -> atom().
pack_of(Path, Places, Names) ->
    Pack = case binary:split(Path, [~"/", ~"-"], [global]) of
               [~"bin" | _] -> boot;
               [_, Application | _] when Application =:= ~"erts"; Application =:= ~"clause" -> boot;
               [_, Application, _, ~"include" | _] when Application =:= ~"kernel"; Application =:= ~"stdlib" ->
                   frequent;
               [_, Application | _] -> hd([Name || Name <- Names, atom_to_binary(Name) =:= Application] ++ [others])
           end,
    maps:get(filename:basename(Path), Places, Pack).

-spec block_bytes(atom()) -> pos_integer().
block_bytes(Pack) when Pack =:= boot; Pack =:= language; Pack =:= compiler -> ?LARGE_BLOCK_BYTES;
block_bytes(Pack) when Pack =:= network; Pack =:= system; Pack =:= general -> ?FILLING_BLOCK_BYTES;
block_bytes(_) -> ?BLOCK_BYTES.

-spec usually_called(Path :: binary(), Beam :: binary()) -> module_outline:functions().
usually_called(Path, Beam) ->
    case maps:find(binary_to_atom(filename:basename(Path, ".beam")), ?SELDOM_CALLED) of
        {ok, Seldom} -> module_outline:called_without(string:lexemes(Seldom, " \n"), Beam);
        error -> #{}
    end.
