%% What small programs commonly ask of the system, for tools/list_boot_functions.js.
-module(boot_work).
-behaviour(gen_server).
-export([main/1, work/0, called/0, init/1, handle_call/3, handle_cast/2]).

-spec main([string()]) -> ok.
main([]) ->
    work(),
    io:put_chars(called());
main(["offline"]) ->
    %% Failing to fetch one pack must not call for another.
    persistent_term:put(?MODULE, erlang:loaded()),
    [try Use() catch _:_ -> ok end
     || Use <- [fun() -> timer:sleep(0) end, fun() -> file:read_file(code:which(mnesia)) end, fun() -> re:run("", "") end]],
    crash(),
    receive after 500 -> io:put_chars(called()) end.

-spec work() -> ok.
work() ->
    persistent_term:put(?MODULE, erlang:loaded()),
    {ok, Server} = gen_server:start_link({local, ?MODULE}, ?MODULE, server, []),
    gen_server:cast(Server, ignored),
    io:format("~p ~tp~n", [gen_server:call(?MODULE, {1.5, self(), #{}}), lists:duplicate(30, {atom, 'Atom', "text"})]),
    io:format(standard_error, "~ts", [""]),
    ok = gen_server:stop(Server),
    _ = io:setopts(io:getopts()),
    _ = io:columns(),
    _ = io:get_line("prompt"),
    use_code(),
    use_files(),
    _ = [application:get_env(kernel, logger), application:get_application(), init:get_arguments()],
    _ = [rand:uniform(), rand:uniform(10), rand:seed(exsss, 1), rand:uniform(10), rand:seed(exsss, {1, 2, 3})],
    logger:debug("filtered"),
    logger:notice("logged ~w", [1]),
    logger:error(#{logged => 2}),
    crash(),
    %% What the timers of an idle system do.
    inet_db ! refresh_timeout,
    receive after 500 -> ok end.

-spec crash() -> ok.
crash() ->
    {_, Crash} = spawn_monitor(erlang, error, [logged]),
    receive {'DOWN', Crash, _, _, _} -> ok end.

-spec use_code() -> ok.
use_code() ->
    true = code:add_patha("."),
    true = code:add_pathz("/"),
    {error, nofile} = code:ensure_loaded(boot_work_absent),
    {module, sets} = code:ensure_loaded(sets),
    {module, zstd} = code:ensure_loaded(zstd),
    ok = code:ensure_modules_loaded([orddict]),
    {ordsets, Beam, File} = code:get_object_code(ordsets),
    true = code:unstick_mod(ordsets),
    _ = [{code:purge(ordsets), code:load_binary(ordsets, File, Beam)} || _ <- [load, reload, purge]],
    _ = [code:which(timer), code:is_loaded(lists), code:all_loaded(), code:get_path(), code:lib_dir(stdlib)],
    ok.

-spec use_files() -> ok.
use_files() ->
    Path = filename:join(filename:absname(os:getenv("TMPDIR", ".")), "boot_work.txt"),
    ok = file:write_file(Path, "line\n"),
    {ok, _} = file:read_file(Path),
    {ok, _} = file:read_file_info(Path),
    {ok, _} = file:list_dir(filename:dirname(Path)),
    {ok, File} = file:open(Path, [read, write]),
    _ = [file:read_line(File), file:read(File, 1), file:write(File, "more"), file:position(File, bof)],
    ok = file:close(File),
    ok = file:delete(Path).

%% A line for each module that was loaded before the work began, and for each function that has been called.
-spec called() -> binary().
called() ->
    Counts = [{Module, clause:call_counts(Module)} || Module <- erlang:loaded()],
    iolist_to_binary([[["\nloaded ", atom_to_binary(Module)] || Module <- persistent_term:get(?MODULE)],
                      [["\ncalled ", atom_to_binary(Module), " ", atom_to_binary(Name), "/", integer_to_binary(Arity)]
                       || {Module, Functions} <- Counts, {Name, Arity, _, _} <- Functions]]).

-spec init(server) -> {ok, []}.
init(server) -> {ok, []}.

-spec handle_call(term(), gen_server:from(), []) -> {reply, term(), []}.
handle_call(Request, _From, State) -> {reply, Request, State}.

-spec handle_cast(term(), []) -> {noreply, []}.
handle_cast(_Request, State) -> {noreply, State}.
